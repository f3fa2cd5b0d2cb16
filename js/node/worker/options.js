// From the arguments of `new Worker` to what its thread is told.
const { codedError, invalidArgType, invalidArgValue, unsupported } = require('../../format/errors.js');
const { thread } = require('./thread.js');

const SHARE_ENV = Symbol.for('nodejs.worker_threads.SHARE_ENV');

/** @param {string} path */
function badPath(path) {
  const wrap = /^(?:file:\/\/|data:)/.exec(path)?.[0];
  const message =
    "The worker script or module filename must be an absolute path or a relative path starting with './' or '../'." +
    `${wrap ? ` Wrap ${wrap} URLs with \`new URL\`.` : ''} Received "${path}"`;
  return codedError(TypeError, 'ERR_WORKER_PATH', message);
}

/**
 * @param {any} script
 * @param {unknown} isCode
 * @returns {{file: string, source?: string, url?: string}}
 */
function programOf(script, isCode) {
  if (isCode) {
    if (typeof script === 'string') return { file: '[worker eval]', source: script };
    throw invalidArgValue('options.eval', isCode, "must be false when 'filename' is not a string");
  }
  if (typeof script === 'string') {
    if (!/^\.{0,2}\//.test(script)) throw badPath(script);
    return { file: require('../lib/path.js').resolve(script) };
  }
  const { fileURLToPath, isURL } = require('../../webapi/url/file.js');
  if (!isURL(script)) throw invalidArgType('filename', ['string', 'URL'], script);
  return script.protocol === 'data:' ? { file: '[worker eval]', url: script.href } : { file: fileURLToPath(script) };
}

/**
 * @param {unknown} list
 * @param {string} name
 */
function textsOf(list = [], name) {
  if (!Array.isArray(list)) throw invalidArgType(name, 'Array', list);
  return list.map(String);
}

/** @param {any} env */
function variablesOf(env) {
  if (env === SHARE_ENV) throw unsupported('worker_threads.SHARE_ENV');
  if (env != null && typeof env !== 'object')
    throw invalidArgType('options.env', ['object', 'undefined', 'null', 'worker_threads.SHARE_ENV'], env);
  return env ? Object.fromEntries(Object.entries(env).map(([name, value]) => [name, `${value}`])) : undefined;
}

/**
 * @param {unknown} script
 * @param {any} options
 */
function setupOf(script, options) {
  if (options.name) require('../../format/validate.js').validateString(options.name, 'options.name');
  return {
    ...programOf(script, options.eval),
    argv: textsOf(options.argv || undefined, 'options.argv'),
    execArgv: textsOf(options.execArgv || undefined, 'options.execArgv'),
    env: variablesOf(options.env) ?? require('../process/env.js').copyEnv(),
    name: options.name?.trim() ?? '',
    workerData: options.workerData,
    environmentData: thread.environmentData,
  };
}

module.exports = { SHARE_ENV, setupOf };
