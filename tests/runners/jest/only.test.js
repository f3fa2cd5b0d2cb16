test('left out', () => {});
describe.only('picked', () => {
  test('runs', () => {});
});
describe('other', () => {
  test.only('runs too', () => {});
  test('left out', () => {});
});
