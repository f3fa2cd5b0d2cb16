// A registry's callback runs in a task of its own, and in no async context.
const { AsyncLocalStorage } = require('node:async_hooks');

const storage = new AsyncLocalStorage();
let drained = false;

// V8 needs a reason to collect.
const timer = setInterval(() => (globalThis.garbage = Array.from({ length: 200_000 }, () => ({}))), 1);
const registry = new FinalizationRegistry((held) => {
  console.log(held, drained, storage.getStore());
  clearInterval(timer);
});
globalThis.registry = registry;

storage.run('request', () => registry.register({}, 'held'));
Promise.resolve()
  .then(() => {})
  .then(() => (drained = true));
