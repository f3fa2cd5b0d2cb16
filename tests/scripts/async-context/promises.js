// A store follows promise jobs from where each was made, not from where its promise settled.
const { AsyncLocalStorage, AsyncResource } = require('node:async_hooks');
const { EventEmitter, EventEmitterAsyncResource } = require('node:events');

const storage = new AsyncLocalStorage();
const show = (where) => console.log(where, storage.getStore());
const within = (store, fn) => storage.run(store, fn);

const { promise, resolve } = within('maker', () => Promise.withResolvers());
within('then', () => promise.then(() => show('then')).finally(() => show('finally')));
within('await', async () => {
  await promise;
  show('after a promise');
  await 1;
  show('after a value');
  await { then: (done) => (show('in a thenable'), within('other', () => setTimeout(done))) };
  show('after a thenable');
  await Promise.reject(new Error()).catch(() => show('catch'));
  await Promise.all([within('inner', async () => show(`inner ${await 1}`))]);
  show('after all');
});
promise.then(() => show('outside'));
within('resolver', () => resolve({ then: (done) => (show('adoption'), done()) }));
within('microtask', () => queueMicrotask(() => show('microtask')));

class Sub extends Promise {}
within('subclass', () => Sub.resolve().then(() => show('subclass')));

async function* count() {
  try {
    show('generator starts');
    yield await 1;
    show('generator goes on');
    yield 2;
  } finally {
    await 0;
    show('generator ends');
  }
}
const counter = within('made', count);
within('first', () => counter.next())
  .then(() => within('second', () => counter.next()))
  .then(() => within('last', () => counter.return()));

setTimeout(() => {
  const enter = async (store) => {
    await 0;
    storage.enterWith(store);
    await 0;
    show('entered');
  };
  enter('deep').then(() => show('its caller'));
  storage.enterWith('timer');
  process.nextTick(show, 'tick after enterWith');
}, 20);

setTimeout(() => {
  show('next timer');
  const second = new AsyncLocalStorage({ defaultValue: 'default', name: 'second' });
  console.log(second.name, second.getStore());
  within('a', () => {
    second.run('b', () => storage.exit(() => console.log(storage.getStore(), second.getStore())));
    within('c', () => second.enterWith('stays'));
    console.log(storage.getStore(), second.getStore());
    second.disable();
    console.log(second.getStore());
    const scope = storage.withScope('scope');
    show('in a scope');
    scope[Symbol.dispose]();
    show('after it');
  });
  try {
    within('thrower', () => null.x);
  } catch {
    show('caught');
  }

  const [resource, bound, snapshot, emitter] = within('kept', () => [
    new AsyncResource('job'),
    AsyncLocalStorage.bind((a, b) => show(`bound ${a + b}`)),
    AsyncLocalStorage.snapshot(),
    new EventEmitterAsyncResource({ name: 'emitter' }),
  ]);
  const plain = new EventEmitter();
  within('listener', () => [emitter, plain].forEach((each) => each.on('event', () => show('event'))));
  within('caller', () => {
    resource.runInAsyncScope(show, null, 'resource');
    bound(1, bound.length);
    snapshot(show, 'snapshot');
    emitter.emit('event');
    plain.emit('event');
  });
}, 20);

process.on('unhandledRejection', () => show('unhandledRejection'));
process.on('uncaughtException', () => show('uncaughtException'));
setTimeout(() => {
  const late = within('maker', () => Promise.withResolvers());
  within('rejecter', () => late.reject(new Error()));
  within('thrown', () => setImmediate(() => null.x));
  within('job', () => queueMicrotask(() => null.x));
  setImmediate(() => show('after a throw'));
}, 20);
process.on('exit', () => show('exit'));
