// What `process` can tell about itself: its report, its limits and its flags.
const host = require('native:host');
const native = require('native:process');
const { unsupported } = require('../../format/errors.js');
const { memoryUsage, resourceUsage } = require('./usage.js');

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

/** @param {any} [error] */
function getReport(error = new Error('JavaScript Callstack')) {
  require('../../format/validate.js').validateObject(error, 'err');
  const process = require('../lib/process.js');
  const [message, ...frames] = `${error.stack}`.split('\n');
  const { rss, heapTotal, heapUsed } = memoryUsage();
  const { userCPUTime, systemCPUTime, maxRSS } = resourceUsage();
  const now = new Date();
  return {
    header: {
      event: 'JavaScript API',
      trigger: 'GetReport',
      filename: null,
      dumpEventTime: now.toISOString().replace(/\.\d+/, ''),
      dumpEventTimeStamp: `${now.getTime()}`,
      processId: process.pid,
      cwd: process.cwd(),
      commandLine: process.argv,
      nodejsVersion: process.version,
      glibcVersionRuntime: native.glibcVersion(),
      arch: process.arch,
      platform: process.platform,
      componentVersions: process.versions,
      release: process.release,
      osName: os().type(),
      osRelease: os().release(),
      osVersion: os().version(),
      osMachine: os().machine(),
      host: os().hostname(),
    },
    javascriptStack: { message, stack: frames.map((frame) => frame.trim()) },
    javascriptHeap: { totalMemory: heapTotal, usedMemory: heapUsed },
    resourceUsage: {
      rss,
      maxRss: 1024 * maxRSS,
      userCpuSeconds: userCPUTime / 1e6,
      kernelCpuSeconds: systemCPUTime / 1e6,
    },
    ...(!report.excludeEnv && { environmentVariables: { ...process.env } }),
    sharedObjects: [...new Set(host.readText('/proc/self/maps').match(/\/.*\.so[.\d]*$/gm))],
  };
}

const report = {
  getReport,
  /** @param {any} [file] @param {unknown} [error] @returns {string} */
  writeReport(file, error) {
    if (typeof file === 'object') [file, error] = [undefined, file];
    file ??= report.filename || `report.${Date.now()}.${native.ids()[0]}.json`;
    const text = `${JSON.stringify(getReport(error), null, report.compact ? 0 : 2)}\n`;
    require('../lib/fs.js').writeFileSync(require('../lib/path.js').resolve(report.directory, file), text);
    return file;
  },
  directory: '',
  filename: '',
  compact: false,
  excludeNetwork: true,
  excludeEnv: false,
};
for (const name of ['reportOnFatalError', 'reportOnSignal', 'reportOnUncaughtException']) {
  const set = (/** @type {unknown} */ on) => {
    if (on) throw unsupported(`process.report.${name}`);
  };
  Object.defineProperty(report, name, { get: () => false, set, enumerable: true });
}

/** Those that phased reads in NODE_OPTIONS. As in Node, a flag is found however it is spelled, and none can be added. */
class AllowedFlags extends Set {
  constructor() {
    super();
    super.add('--unhandled-rejections');
    Object.freeze(this);
  }

  /** @param {unknown} flag */
  has(flag) {
    return (
      typeof flag === 'string' &&
      super.has(
        flag
          .replaceAll('_', '-')
          .replace(/^(?!-)/, '--')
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
  report,
};
