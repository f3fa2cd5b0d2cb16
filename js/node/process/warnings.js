// process.emitWarning, and the listener that prints warnings.
const host = require('native:host');
const { nextTick } = require('native:schedule');

/** @returns {any} */
const theProcess = () => require('../lib/process.js');

/** @param {string} name @param {string | string[]} expected @param {unknown} actual */
const wrongType = (name, expected, actual) => require('../../format/errors.js').invalidArgType(name, expected, actual);

/**
 * @param {string | Error} warning
 * @param {any} [type] Or the options.
 * @param {any} [code]
 * @param {Function} [above] Left out of the stack, with all that it called.
 */
function emitWarning(warning, type, code, above) {
  const process = theProcess();
  let detail;
  if (typeof type === 'object' && type !== null && !Array.isArray(type)) {
    ({ ctor: above, code, detail } = type);
    type = type.type || 'Warning';
  } else if (typeof type === 'function') [above, type, code] = [type, undefined, undefined];
  if (typeof code === 'function') [above, code] = [code, undefined];
  if (type !== undefined && typeof type !== 'string') throw wrongType('type', 'string', type);
  if (code !== undefined && typeof code !== 'string') throw wrongType('code', 'string', code);

  if (typeof warning === 'string') {
    warning = Object.assign(new Error(warning), { name: type || 'Warning' });
    if (code !== undefined) Object.assign(warning, { code });
    if (typeof detail === 'string') Object.assign(warning, { detail });
    /** @type {any} */ (Error).captureStackTrace(warning, above ?? emitWarning);
  } else if (!(warning instanceof Error)) throw wrongType('warning', ['Error', 'string'], warning);

  const deprecation = warning.name === 'DeprecationWarning';
  if (deprecation && process.noDeprecation) return;
  nextTick(() => {
    if (deprecation && process.throwDeprecation) throw warning;
    process.emit('warning', warning);
  });
}

/** The codes and types that --disable-warning names. @type {Set<unknown>} */
const disabled = new Set();

/** @param {any} warning */
function printWarning(warning) {
  const { pid, env, noDeprecation, noProcessWarnings, traceDeprecation, traceProcessWarnings } = theProcess();
  if (!(warning instanceof Error) || env.NODE_NO_WARNINGS === '1' || noProcessWarnings) return;
  if (noDeprecation && warning.name === 'DeprecationWarning') return;
  const { code, detail } = /** @type {any} */ (warning);
  if (disabled.has(code) || disabled.has(warning.name)) return;
  const traced = traceProcessWarnings || (traceDeprecation && warning.name === 'DeprecationWarning');
  const text = (traced && warning.stack) || Error.prototype.toString.call(warning);
  const more = typeof detail === 'string' ? `\n${detail}` : '';
  host.write(2, `(phased:${pid}) ${code ? `[${code}] ` : ''}${text}${more}\n`);
}

module.exports = { disabled, emitWarning, printWarning };
