const EventEmitter = require('node:events');
const show = require('./parts/show.cjs');

const { errorMonitor, getEventListeners, on, once } = EventEmitter;

function Legacy() {
  EventEmitter.call(this);
}
require('node:util').inherits(Legacy, EventEmitter);
const emitter = new Legacy();
console.log(emitter);

emitter.on('removeListener', (name) => console.log('removed', name));
emitter.on('newListener', (name, listener) => console.log('adding', name, listener.name));
const last = () => console.log('still called');
emitter.on('a', last).prependOnceListener('a', function first() {
  this.off('a', last);
});
console.log(
  emitter.listenerCount('a'),
  emitter.listeners('a'),
  emitter.emit('a'),
  emitter.emit('a'),
  emitter.eventNames(),
);
emitter.removeAllListeners();
emitter.on(errorMonitor, (error) => console.log('monitored', error));
show(() => emitter.emit('error', { why: 1 }));
show(() => emitter.on('a', 5));
show(() => emitter.setMaxListeners(-1));

async function main() {
  let jobs = 0;
  const count = () => ++jobs < 10 && queueMicrotask(count);
  const waiting = once(emitter, 'ready');
  emitter.emit('ready', 1, 2);
  queueMicrotask(count);
  console.log(await waiting, 'after', jobs, 'jobs');

  const controller = new AbortController();
  const aborted = once(emitter, 'never', { signal: controller.signal });
  controller.abort('enough');
  await aborted.catch((error) => console.log(error.name, error.code, error.cause, emitter.listenerCount('never')));

  const target = new EventTarget();
  setImmediate(() => target.dispatchEvent(new Event('ping')));
  console.log((await once(target, 'ping'))[0].type, getEventListeners(target, 'ping'));

  const stream = on(emitter, 'item', { close: ['end'] });
  for (const name of ['item', 'item', 'end', 'item']) emitter.emit(name, name);
  for await (const item of stream) console.log(item);

  const capturing = new EventEmitter({ captureRejections: true }).on('go', () => Promise.reject('rejected'));
  capturing.emit('go');
  console.log(await once(capturing, 'error'));

  process.removeAllListeners('warning');
  for (let i = 0; i < 12; i++) capturing.on('many', () => {});
  console.log((await once(process, 'warning'))[0].message);
}
main();

{
  const echo = new (require('node:events'))();
  echo.on(undefined, echo.emit);
  try {
    echo.emit();
  } catch (error) {
    console.log('emit as its own listener:', error.name);
  }
}
