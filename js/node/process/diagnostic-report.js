// process.report
const host = require('native:host');
const native = require('native:process');
const { unsupported } = require('../../format/errors.js');
const { memoryUsage, resourceUsage } = require('./usage.js');

const os = () => require('../lib/os.js');

/** @param {any} process @param {any} [error] */
function describe(process, error = new Error('JavaScript Callstack')) {
  require('../../format/validate.js').validateObject(error, 'err');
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
    ...(!process.report.excludeEnv && { environmentVariables: { ...process.env } }),
    sharedObjects: [...new Set(host.readText('/proc/self/maps').match(/\/.*\.so[.\d]*$/gm))],
  };
}

/** @param {any} process */
function makeReport(process) {
  const report = {
    getReport: (/** @type {unknown} */ error) => describe(process, error),
    /** @param {any} [file] @param {unknown} [error] @returns {string} */
    writeReport(file, error) {
      if (typeof file === 'object') [file, error] = [undefined, file];
      file ??= report.filename || `report.${Date.now()}.${native.ids()[0]}.json`;
      const text = `${JSON.stringify(describe(process, error), null, report.compact ? 0 : 2)}\n`;
      process
        .getBuiltinModule('fs')
        .writeFileSync(process.getBuiltinModule('path').resolve(report.directory, file), text);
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

  return report;
}

module.exports = { makeReport };
