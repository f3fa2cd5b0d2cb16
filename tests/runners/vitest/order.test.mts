import { afterEach, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';

const log: string[] = [];
describe('hooks', () => {
  beforeEach(() => () => void log.push('cleanup'));
  afterEach(() => void log.push('first after'));
  afterEach(() => void log.push('second after'));
  test('run', () => onTestFinished(() => void log.push('finished')));
});
test('after hooks run backwards', () => expect(log).toEqual(['second after', 'first after', 'cleanup', 'finished']));

test('a rejection', () => Promise.reject(new Error('no')));
test('a timeout', { timeout: 20 }, () => new Promise(() => {}));
test.skip('skipped', () => {});
test('skips itself', ({ skip }) => skip());
test.todo('to do');
test.fails('fails as it should', () => expect(1).toBe(2));
test('too few assertions', () => void expect.assertions(1));
test('a soft assertion', () => void expect.soft(1).toBe(2));
let tries = 0;
test('is retried', { retry: 2 }, () => expect(++tries).toBe(3));
test('the config and its setup file', () => {
  expect(FROM_CONFIG + 1).toBeEven();
  expect([import.meta.env.COLOR, import.meta.env.MODE]).toEqual(['red', 'test']);
});

test.each([
  [1, 2, 3],
  [2, 2, 5],
])('%i + %i is %i', (a, b, sum) => expect(a + b).toBe(sum));
test.for([{ list: [1, 2] }])('$list has two items', ({ list }, { expect }) => expect(list).toHaveLength(2));

const withList = test.extend({ first: 1, list: async ({ first }, use) => use([first]) });
withList('fixtures', ({ list }) => expect(list).toEqual([1]));

describe('a failed beforeAll', () => {
  beforeAll(() => Promise.reject(new Error('no')));
  test('skips its tests', () => {});
});
describe.concurrent('concurrent tests', async () => {
  const gate = await Promise.withResolvers<void>();
  test('one waits', () => gate.promise);
  test('the other opens', () => gate.resolve());
});
