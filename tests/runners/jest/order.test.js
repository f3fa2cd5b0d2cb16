const log = [];
beforeAll(() => void log.push('all'));
beforeEach(() => void log.push('each'));
afterEach(() => void log.push('after'));

describe('outer', () => {
  beforeEach(() => void log.push('inner each'));
  afterEach(() => void log.push('inner after'));
  test('first', () => void log.push('first'));
});
test('hooks nest', () => expect(log).toEqual(['all', 'each', 'inner each', 'first', 'inner after', 'after', 'each']));

test('done', (done) => void setTimeout(done, 1));
test('done with an error', (done) => void setTimeout(done, 1, new Error('no')));
test('a rejection', () => Promise.reject(new Error('no')));
test('a timeout', () => new Promise(() => {}), 20);
test.skip('skipped', () => {});
test.todo('to do');
test.failing('fails as it should', () => expect(1).toBe(2));
test.failing('passes as it should not', () => {});
test('too few assertions', () => void expect.assertions(1));
test('the config and its setup file', () => expect(FROM_CONFIG + 1).toBeEven());

test.each([
  [1, 2, 3],
  [2, 2, 5],
])('%i + %i is %i', (a, b, sum) => expect(a + b).toBe(sum));
describe.each`
  word     | length
  ${'ab'}  | ${2}
  ${'abc'} | ${3}
`('$word', ({ word, length }) => test(`has ${length} letters`, () => expect(word).toHaveLength(length)));

describe('a failed beforeAll', () => {
  beforeAll(() => Promise.reject(new Error('no')));
  test('fails its tests', () => {});
});
describe('concurrent tests', () => {
  let open;
  const gate = new Promise((resolve) => (open = resolve));
  test.concurrent('one waits', () => gate);
  test.concurrent('the other opens', async () => open());
});
