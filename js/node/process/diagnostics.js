// What `process` can tell about itself: its limits, what keeps it alive, and its flags.
const host = require('native:host');
const native = require('native:process');

const os = () => require('../lib/os.js');

/** The number in a file of this process's control group; 0 if it has none. @param {string} name */
function groupFigure(name) {
  try {
    const group = /^0::(.*)$/m.exec(host.readText('/proc/self/cgroup'))?.[1] ?? '';
    return Number(host.readText(`/sys/fs/cgroup${group}/${name}`)) || 0;
  } catch {
    return 0;
  }
}

const constrainedMemory = () => groupFigure('memory.max');

function availableMemory() {
  const limit = constrainedMemory();
  return limit ? Math.max(0, limit - groupFigure('memory.current')) : os().freemem();
}

/** @returns {string[]} */
function getActiveResourcesInfo() {
  const [timers, immediates, others] = native.activeCounts();
  return [...Array(others).fill('Handle'), ...Array(timers).fill('Timeout'), ...Array(immediates).fill('Immediate')];
}

/** Those that phased reads in NODE_OPTIONS. As in Node, a flag is found however it is spelled, and none can be added. */
class AllowedFlags extends Set {
  constructor() {
    super();
    for (const flag of require('./node-options.js').allowed) super.add(flag);
    Object.freeze(this);
  }

  /** @param {unknown} flag */
  has(flag) {
    return (
      typeof flag === 'string' &&
      super.has(
        flag
          .replaceAll('_', '-')
          .replace(/^(?!-)/, flag.length === 1 ? '-' : '--')
          .replace(/=.*/s, ''),
      )
    );
  }

  add() {
    return this;
  }

  delete() {
    return false;
  }

  clear() {}
}

module.exports = {
  allowedNodeEnvironmentFlags: new AllowedFlags(),
  availableMemory,
  constrainedMemory,
  getActiveResourcesInfo,
};
