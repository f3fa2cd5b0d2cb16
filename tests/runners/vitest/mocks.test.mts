import { hostname } from 'node:os';
import { expect, test, vi } from 'vitest';
import greet from '@/greet';
import { getUser } from './src/api';
import * as counter from './src/counter';

const { name } = vi.hoisted(() => ({ name: 'fake' }));
vi.mock('./src/api');
vi.mock(import('node:os'), async (original) => ({ ...(await original()), hostname: () => name }));

test('mocks are hoisted, and reach other modules', async () => {
  vi.mocked(getUser).mockResolvedValue({ id: 1, name: 'mock' });
  await expect(greet(1)).resolves.toBe('hello mock');
  expect(hostname()).toBe('fake');
});
test('exports are live, and can be spied on', () => {
  expect([counter.next(), counter.count]).toEqual([1, 1]);
  const spy = vi.spyOn(counter, 'next').mockReturnValue(9);
  expect(counter.next()).toBe(9);
  spy.mockRestore();
  expect(counter.next()).toBe(2);
});
test('resetModules and doMock', async () => {
  vi.resetModules();
  expect((await import('./src/counter')).count).toBe(0);
  vi.doMock('./src/counter', () => ({ count: 5 }));
  expect((await import('./src/counter')).count).toBe(5);
});
test('fake timers', async () => {
  vi.useFakeTimers({ now: 1000 });
  const fired = vi.fn();
  setTimeout(fired, 100);
  await vi.advanceTimersByTimeAsync(100);
  expect([fired.mock.calls.length, Date.now()]).toEqual([1, 1100]);
  vi.useRealTimers();
});
test('waitFor and poll', async () => {
  let ready = false;
  setTimeout(() => (ready = true), 5);
  await vi.waitFor(() => expect(ready).toBe(true), { interval: 1 });
  await expect.poll(() => ready).toBe(true);
});
test('snapshots', () =>
  expect({ a: 'b' }).toMatchInlineSnapshot(`
  {
    "a": "b",
  }
`));
test('a snapshot with properties and a serializer', () => {
  expect.addSnapshotSerializer({ test: (value) => value instanceof URL, serialize: ({ host }) => host });
  expect({ id: 5, url: new URL('http://a.test') }).toMatchInlineSnapshot(
    { id: expect.any(Number) },
    `
    {
      "id": Any<Number>,
      "url": a.test,
    }
  `,
  );
});
test('a snapshot that differs', () => expect(1).toMatchInlineSnapshot(`2`));
