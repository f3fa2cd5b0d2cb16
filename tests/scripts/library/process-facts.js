const assert = require('node:assert');
const { performance } = require('node:perf_hooks');

const count = (kind) => process.getActiveResourcesInfo().filter((name) => name === kind).length;
const timers = [setTimeout(() => {}, 1e5), setInterval(() => {}, 1e5), setTimeout(() => {}, 1e5).unref()];
setImmediate(() => {});
console.log(count('Timeout'), count('Immediate'));
timers.forEach(clearTimeout);
console.log(count('Timeout'));

console.log(process.getgroups().includes(process.getegid()));
process.seteuid(process.geteuid());
assert.throws(() => process.setuid('no such user'), { code: 'ERR_UNKNOWN_CREDENTIAL' });
assert.throws(() => process.setgroups(['no such group']), { code: 'ERR_UNKNOWN_CREDENTIAL' });
assert.throws(() => process.setgid({}), { code: 'ERR_INVALID_ARG_TYPE' });

const flags = process.allowedNodeEnvironmentFlags;
console.log(flags.has('unhandled_rejections'), flags.has('--unhandled-rejections=warn'), flags.add('--x').has('--x'));
const { header, sharedObjects, javascriptStack } = process.report.getReport(new Error('why'));
console.log(/^2\.\d+$/.test(header.glibcVersionRuntime), sharedObjects.some((file) => /libc\.so/.test(file)), javascriptStack.message);
console.log(process.availableMemory() > 0, typeof process.constrainedMemory());
console.log(navigator.userAgent, navigator.hardwareConcurrency > 0, navigator.languages[0] === navigator.language);

const { eventLoopUtilization } = performance;
setImmediate(() => {
  console.log(eventLoopUtilization({ idle: 4, active: 7 }, { idle: 1, active: 6 }));
  const before = eventLoopUtilization();
  for (const end = performance.now() + 2; performance.now() < end; );
  const busy = eventLoopUtilization(before);
  console.log(busy.idle, busy.active >= 1.9, busy.utilization);
  const waiting = setInterval(() => {
    if (eventLoopUtilization(before).idle === 0) return;
    console.log('has waited');
    clearInterval(waiting);
  }, 5);
});
