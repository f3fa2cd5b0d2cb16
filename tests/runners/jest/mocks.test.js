const greet = require('@/greet');
const api = require('./src/api');

jest.mock('./src/api');
jest.mock('./src/clock');
jest.mock('absent', () => ({ answer: 42 }), { virtual: true });
jest.mock('node:os', () => ({ ...jest.requireActual('node:os'), hostname: () => 'fake' }));

test('a mock is hoisted, and reaches other modules', async () => {
  api.getUser.mockResolvedValue({ name: 'mock' });
  await expect(greet(1)).resolves.toBe('hello mock');
  expect(api.getUser).toHaveBeenCalledWith(1);
  expect(new api.Store().size()).toBeUndefined();
});
test('manual, virtual and built-in mocks', () => {
  expect([require('./src/clock'), require('absent').answer, require('os').hostname()]).toEqual(['manual', 42, 'fake']);
  expect(jest.requireActual('./src/clock')).toBe('real');
});
test('resetModules and isolateModules', () => {
  expect([require('./src/counter')(), require('./src/counter')()]).toEqual([1, 2]);
  jest.isolateModules(() => expect(require('./src/counter')()).toBe(1));
  expect(require('./src/counter')()).toBe(3);
  jest.resetModules();
  jest.doMock('./src/counter', () => () => 9);
  expect(require('./src/counter')()).toBe(9);
});
test('isolateModules keeps the mocks that have been made', () => {
  const os = require('os');
  jest.isolateModules(() => expect(require('os')).toBe(os));
});
test('spyOn', () => {
  const spy = jest.spyOn(Math, 'random').mockReturnValueOnce(2);
  expect(Math.random()).toBe(2);
  jest.restoreAllMocks();
  expect(Math.random).not.toBe(spy);
});
test('fake timers', async () => {
  jest.useFakeTimers({ now: 1000 });
  const fired = jest.fn();
  setTimeout(() => Promise.resolve().then(() => setTimeout(fired, 50)), 50);
  await jest.advanceTimersByTimeAsync(99);
  expect(fired).not.toHaveBeenCalled();
  jest.advanceTimersByTime(1);
  expect([fired.mock.calls.length, Date.now()]).toEqual([1, 1100]);
});
test('the runner goes on while the timers are fake', () => void jest.useRealTimers());
test('snapshots', () => {
  expect({ a: [1, 'b'], when: new Date() }).toMatchSnapshot({ when: expect.any(Date) });
  expect(new Map([[1, 2]])).toMatchInlineSnapshot(`
    Map {
      1 => 2,
    }
  `);
});
test('a snapshot that differs', () => expect(1).toMatchInlineSnapshot(`2`));
