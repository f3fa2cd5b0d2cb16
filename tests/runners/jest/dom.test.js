/** @jest-environment jsdom */
const { act, createElement, useState } = require('react');
const { createRoot } = require('react-dom/client');

globalThis.IS_REACT_ACT_ENVIRONMENT = true;

test('the global object is a window', () => {
  expect(window).toBe(globalThis);
  expect(typeof setImmediate).toBe('undefined');
  expect([]).toEqual(expect.any(Array));
  expect(() => null.a).toThrow(TypeError);
});
test('React renders and hears a click', async () => {
  function Counter() {
    const [count, setCount] = useState(0);
    return createElement('button', { onClick: () => setCount(count + 1) }, count);
  }
  await act(async () =>
    createRoot(document.body.appendChild(document.createElement('div'))).render(createElement(Counter)),
  );
  await act(async () => document.querySelector('button').click());
  expect(document.body.textContent).toBe('1');
});
