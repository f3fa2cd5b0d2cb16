// Addresses, as scripts give and get them.
const { familyOf } = require('native:net');
const { codedError, describeValue, unsupported } = require('../../format/errors.js');

const UNIX = 1;

/** 4, 6 or 0. @param {unknown} input */
function isIP(input) {
  const text = `${input}`;
  const zoned = /^(.*:.*)%[\w.:-]+$/.exec(text);
  return familyOf(zoned ? zoned[1] : text);
}

/** @param {any} port @param {string} name */
function portOf(port, name) {
  const given = typeof port === 'number' || (typeof port === 'string' && port.trim() !== '');
  if (given && Number(port) === (Number(port) & 0xffff)) return Number(port);
  const message = `${name} should be >= 0 and < 65536. Received ${describeValue(port)}.`;
  throw codedError(RangeError, 'ERR_SOCKET_BAD_PORT', message);
}

/** @param {unknown} value */
const isPath = (value) => typeof value === 'string' && !(Number(value) >= 0);

/**
 * The options and callback that connect() or listen() were given in any of their forms.
 * @param {any[]} args
 * @returns {[Record<string, any>, Function | undefined]}
 */
function readArguments(args) {
  const callback = typeof args.at(-1) === 'function' ? args.at(-1) : undefined;
  const [first, second] = args;
  refuseUnsupported(first);
  if (typeof first === 'object' && first) return [first, callback];
  if (isPath(first)) return [{ path: first }, callback];
  const host = typeof second === 'string' ? second : undefined;
  return [first === callback ? {} : { port: first, ...(host !== undefined && { host }) }, callback];
}

/** What address() returns. @param {NetAddress | number | undefined} found @returns {{address?: string, family?: string, port?: number}} */
function describe(found) {
  if (typeof found !== 'object' || found[2] === UNIX) return {};
  return { address: found[0], family: `IPv${found[2]}`, port: found[1] };
}

/** Ignoring one of these would let in peers that the script means to keep out, or the reverse. @param {any} options */
function refuseUnsupported(options) {
  for (const name of ['readableAll', 'writableAll'])
    if (options?.[name]) throw unsupported(`net's ${name} option`);
}

module.exports = { UNIX, describe, isIP, portOf, readArguments, refuseUnsupported };
