// node:process, which is also the global.
const host = require('native:host');
const native = require('native:process');
const { nextTick } = require('native:schedule');
const { defineLazily } = require('../../host/lazy.js');
const lifecycle = require('../process/lifecycle.js');

/** The Node whose APIs and orders these are. Libraries choose their code paths by it. */
const NODE_VERSION = '26.0.0';
const SECOND = 1e9;

const { state } = lifecycle;
const errors = () => require('../../format/errors.js');
const diagnostics = () => require('../process/diagnostics.js');
const identity = () => require('../process/identity.js');
const sourceMaps = () => require('../modules/source-maps.js');
const signals = () => require('../process/signals.js');
const stdio = () => require('../process/stdio.js');
const usage = () => require('../process/usage.js');
const warnings = () => require('../process/warnings.js');

/** @param {unknown} event @returns {event is string} */
const maybeSignal = (event) => typeof event === 'string' && event.startsWith('SIG');

/** Makes `process` the EventEmitter that it is in Node, and returns that prototype. */
function becomeEmitter() {
  const EventEmitter = require('./events.js');
  if (state.emitter) return EventEmitter.prototype;
  state.emitter = process;
  Object.setPrototypeOf(prototype, EventEmitter.prototype);
  Reflect.apply(EventEmitter, process, []);
  process.on('warning', (/** @type {unknown} */ warning) => warnings().printWarning(warning));
  process.on('newListener', (/** @type {unknown} */ event) => maybeSignal(event) && signals().listen(event));
  process.on('removeListener', (/** @type {unknown} */ event) => {
    if (maybeSignal(event) && !process.listenerCount(event)) signals().forget(event);
  });
  return EventEmitter.prototype;
}

// Stands in for EventEmitter.prototype until something looks there, which most scripts never do.
const standIn = new Proxy(Object.create(null), {
  get: (_, key) => becomeEmitter() && process[key],
  has: (_, key) => key in becomeEmitter(),
  getPrototypeOf: becomeEmitter,
});
const prototype = Object.create(standIn, {
  constructor: { value: function process() {}, writable: true, configurable: true },
});
prototype.constructor.prototype = prototype;

/** @param {unknown} code */
function setExitCode(code) {
  const number = typeof code === 'string' && code !== '' && !Number.isNaN(Number(code)) ? Number(code) : code;
  if (number === undefined || number === null) return lifecycle.setExitCode(undefined);
  if (typeof number !== 'number') throw errors().invalidArgType('code', 'number', code);
  if (!Number.isSafeInteger(number)) throw errors().outOfRange('code', 'an integer', number);
  return lifecycle.setExitCode(number | 0);
}

/** @param {number[]} [since] */
function hrtime(since) {
  if (since === undefined) return native.clock();
  if (!Array.isArray(since)) throw errors().invalidArgType('time', 'Array', since);
  if (since.length !== 2) throw errors().outOfRange('time', '2', since.length);
  const [seconds, nanoseconds] = native.clock();
  const borrowed = nanoseconds < since[1] ? 1 : 0;
  return [seconds - since[0] - borrowed, nanoseconds - since[1] + borrowed * SECOND];
}
hrtime.bigint = native.nanoseconds;

/** @param {'ref' | 'unref'} method */
const referencer = (method) => (/** @type {any} */ handle) =>
  void (handle?.[Symbol.for(`nodejs.${method}`)] ?? handle?.[method])?.call(handle);

/** @type {any} */
const process = {
  __proto__: prototype,
  title: 'phased',
  version: `v${NODE_VERSION}`,
  versions: { node: NODE_VERSION, phased: host.version },
  release: { name: 'node' },
  arch: native.arch,
  platform: native.platform,
  features: {
    inspector: false,
    ipv6: true,
    require_module: true,
    tls: true,
    tls_alpn: true,
    tls_ocsp: true,
    tls_sni: true,
    typescript: false,
  },
  config: { variables: {} },
  argv0: require('native:flags').argv0,
  execArgv: [...require('native:flags').words],
  nextTick,
  hrtime,
  uptime: () => host.now() / 1000,
  cwd: native.cwd,
  abort: native.abort,
  getuid: () => native.ids()[2],
  geteuid: () => native.ids()[3],
  getgid: () => native.ids()[4],
  getegid: () => native.ids()[5],
  ref: referencer('ref'),
  unref: referencer('unref'),

  get ppid() {
    return native.ids()[1];
  },

  get exitCode() {
    return state.exitCode;
  },
  set exitCode(code) {
    setExitCode(code);
  },

  get _exiting() {
    return state.exiting;
  },
  set _exiting(exiting) {
    state.exiting = exiting;
  },

  /** @param {unknown} [code] */
  exit(code) {
    if (arguments.length) setExitCode(code);
    lifecycle.announceExit();
    process.reallyExit(state.exitCode ?? 0);
  },
  // Not documented, but libraries that clean up at exit wrap it.
  reallyExit: host.exit,

  /** @param {string} directory */
  chdir(directory) {
    if (typeof directory !== 'string') throw errors().invalidArgType('directory', 'string', directory);
    native.chdir(directory);
  },

  /** @param {number | string} [mask] */
  umask(mask) {
    const number = typeof mask === 'string' && /^[0-7]+$/.test(mask) ? parseInt(mask, 8) : mask;
    if (number === undefined || (typeof number === 'number' && number === number >>> 0)) return native.umask(number);
    throw errors().invalidArgValue('mask', mask, 'must be a 32-bit unsigned integer or an octal string');
  },

  /** @param {string} id */
  getBuiltinModule(id) {
    if (typeof id !== 'string') throw errors().invalidArgType('id', 'string', id);
    const { builtinName, loadBuiltin } = require('../modules/builtins.js');
    const name = builtinName(id);
    return name && loadBuiltin(name);
  },

  get sourceMapsEnabled() {
    return sourceMaps().getSourceMapsSupport().enabled;
  },
  setSourceMapsEnabled: (/** @type {boolean} */ enabled) =>
    sourceMaps().setSourceMapsSupport(enabled, { nodeModules: enabled }),

  openStdin: () => process.stdin.resume(),

  hasUncaughtExceptionCaptureCallback: () => state.capture !== null,

  /** @param {((error: unknown) => void) | null} callback */
  setUncaughtExceptionCaptureCallback(callback) {
    if (callback !== null && typeof callback !== 'function') {
      throw errors().invalidArgType('fn', ['Function', 'null'], callback);
    }
    if (callback && state.capture) {
      const message = 'A capture callback for uncaught exceptions is already set';
      throw errors().codedError(Error, 'ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET', message);
    }
    state.capture = callback;
  },
};

Object.defineProperty(process, Symbol.toStringTag, { value: 'process', writable: true, configurable: true });

function opensslVersion() {
  const [number] = require('native:catalog').version();
  return `${number >> 28}.${(number >> 20) & 255}.${(number >> 4) & 255}`;
}
defineLazily(process.versions, { openssl: opensslVersion }, true);

defineLazily(
  process,
  {
    pid: () => native.ids()[0],
    env: () => require('../process/env.js').env,
    loadEnvFile: () => require('../process/env.js').loadEnvFile,
    execPath: () => require('native:module_files').realPath('/proc/self/exe'),
    argv: () => [process.execPath, ...require('../modules/entry.js').scriptArguments(), ...host.options.args],
    mainModule: () => require('../modules/commonjs.js').mainModule(),
    stdin: () => stdio().openInput(),
    stdout: () => stdio().openOutput(1),
    stderr: () => stdio().openOutput(2),
    getgroups: () => identity().getgroups,
    setgroups: () => identity().setgroups,
    initgroups: () => identity().initgroups,
    setuid: () => identity().setuid,
    seteuid: () => identity().seteuid,
    setgid: () => identity().setgid,
    setegid: () => identity().setegid,
    allowedNodeEnvironmentFlags: () => diagnostics().allowedNodeEnvironmentFlags,
    availableMemory: () => diagnostics().availableMemory,
    constrainedMemory: () => diagnostics().constrainedMemory,
    getActiveResourcesInfo: () => diagnostics().getActiveResourcesInfo,
    report: () => require('../process/diagnostic-report.js').makeReport(process),
    kill: () => signals().kill,
    emitWarning: () => warnings().emitWarning,
    memoryUsage: () => usage().memoryUsage,
    cpuUsage: () => usage().cpuUsage,
    resourceUsage: () => usage().resourceUsage,
  },
  true,
);

module.exports = process;
