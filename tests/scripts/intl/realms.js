// A context and a worker each have an Intl of their own.
const vm = require('node:vm');
const { Worker } = require('node:worker_threads');

const source = `[1234.5.toLocaleString('de'), 'a'.localeCompare('B'), new Intl.ListFormat('en').formatToParts(['a']) instanceof Array]`;
console.log(vm.runInNewContext(source).join(), vm.runInNewContext('Intl.Collator') === Intl.Collator);
console.log(vm.runInNewContext('try { new Intl.Locale("?") } catch (error) { error instanceof RangeError }'));
new Worker(`require('node:worker_threads').parentPort.postMessage(${source})`, { eval: true }).on(
  'message',
  console.log,
);
