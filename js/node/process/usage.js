// What the process has used of the machine.
const host = require('native:host');
const native = require('native:process');

const RESOURCES = (
  'userCPUTime systemCPUTime maxRSS sharedMemorySize unsharedDataSize unsharedStackSize minorPageFault ' +
  'majorPageFault swappedOut fsRead fsWrite ipcSent ipcReceived signalsCount voluntaryContextSwitches ' +
  'involuntaryContextSwitches'
).split(' ');

const rss = () => 1024 * Number(/^VmRSS:\s*(\d+)/m.exec(host.readText('/proc/self/status'))?.[1]);

function memoryUsage() {
  const [heapTotal, heapUsed, arrayBuffers] = native.heapUsage();
  return { rss: rss(), heapTotal, heapUsed, external: arrayBuffers, arrayBuffers };
}
memoryUsage.rss = rss;

/** @param {{user: number, system: number}} [since] */
function cpuUsage(since = { user: 0, system: 0 }) {
  for (const field of /** @type {const} */ (['user', 'system'])) {
    if (typeof since[field] === 'number') continue;
    throw require('../../format/errors.js').invalidArgType(`prevValue.${field}`, 'number', since[field]);
  }
  const [user, system] = native.resourceUsage();
  return { user: user - since.user, system: system - since.system };
}

const resourceUsage = () => Object.fromEntries(native.resourceUsage().map((value, i) => [RESOURCES[i], value]));

module.exports = { memoryUsage, cpuUsage, resourceUsage };
