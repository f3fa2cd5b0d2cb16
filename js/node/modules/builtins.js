// Node's built-in modules by name. Those that we have are the files of js/node/lib.
const files = require('native:module_files');

const PLAIN = new Set(
  (
    '_http_agent _http_client _http_common _http_incoming _http_outgoing _http_server ' +
    'assert assert/strict async_hooks buffer child_process cluster console constants crypto dgram ' +
    'diagnostics_channel dns dns/promises domain events fs fs/promises http http2 https inspector ' +
    'inspector/promises module net os path path/posix path/win32 perf_hooks process punycode querystring readline ' +
    'readline/promises repl stream stream/consumers stream/promises stream/web string_decoder sys timers ' +
    'timers/promises tls trace_events tty url util util/types v8 vm wasi worker_threads zlib'
  ).split(' '),
);
const PREFIXED = ['node:ffi', 'node:sea', 'node:sqlite', 'node:test', 'node:test/reporters'];

/** @type {Map<string, any>} */
const loaded = new Map();

/** Its name without `node:`, if `id` means a built-in. @param {string} id */
function builtinName(id) {
  if (PLAIN.has(id)) return id;
  const name = id.slice('node:'.length);
  return id.startsWith('node:') && (PLAIN.has(name) || PREFIXED.includes(id)) ? name : undefined;
}

/** @param {string} name */
const hasBuiltin = (name) => files.hasBuiltin(`node/lib/${name}.js`);

/** @param {string} name From `builtinName`. */
function loadBuiltin(name) {
  if (!loaded.has(name)) {
    loaded.set(name, hasBuiltin(name) ? require(`../lib/${name}.js`) : require('./absent.js').absentModule(name));
  }
  return loaded.get(name);
}

/** @param {string} id */
const unknownBuiltin = (id) =>
  require('../../format/errors.js').codedError(Error, 'ERR_UNKNOWN_BUILTIN_MODULE', `No such built-in module: ${id}`);

const builtinIds = () => [...PLAIN, ...PREFIXED];

module.exports = { builtinName, builtinIds, hasBuiltin, loadBuiltin, unknownBuiltin };
