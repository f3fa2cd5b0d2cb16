// dns.lookup(): the system's resolver, on the work pool.
const native = require('native:net');
const { inContext, nextTick } = require('native:schedule');
const { errnoError, invalidArgType, invalidArgValue } = require('../../format/errors.js');
const { validateFunction, validateNumber, validateOneOf, validateString } = require('../../format/validate.js');
const { isIP } = require('./addresses.js');

const ORDERS = ['verbatim', 'ipv4first', 'ipv6first'];
const HINTS = { ADDRCONFIG: 32, ALL: 16, V4MAPPED: 8 };
const NO_SUCH_NAME = -2;
const settings = { order: 'verbatim' };

/** Node's code and errno for what ph_lookup reports as ENOENT and EAGAIN. @type {Record<number, [string, number]>} */
const FAILURES = { '-2': ['ENOTFOUND', -3008], '-11': ['EAI_AGAIN', -3001] };

/** @param {number} status @param {string} hostname */
function lookupError(status, hostname) {
  const [code, errno] = FAILURES[status] ?? [errnoError(status, '').code, status];
  return Object.assign(new Error(`getaddrinfo ${code} ${hostname}`), { errno, code, syscall: 'getaddrinfo', hostname });
}

/** What getaddrinfo() makes of its flags. @param {number} hints @param {number} family @param {NetAddress[]} found */
function follow(hints, family, found) {
  if (hints & HINTS.ADDRCONFIG && !family) {
    const interfaces = Object.values(require('../lib/os.js').networkInterfaces()).flat();
    const families = new Set(interfaces.filter((each) => !each.internal).map((each) => each.family));
    if (families.size === 1) found = found.filter(([, , kind]) => families.has(`IPv${kind}`));
  }
  if (family === 6) {
    const own = found.filter(([, , kind]) => kind === 6);
    const others = hints & HINTS.ALL || own.length === 0 ? found.filter(([, , kind]) => kind === 4) : [];
    found = [...own, ...others.map(([address]) => /** @type {NetAddress} */ ([`::ffff:${address}`, 0, 6]))];
  }
  return found.length > 0 ? found : NO_SUCH_NAME;
}

/** @param {any} hostname @param {any} options @param {any} [callback] */
function lookup(hostname, options, callback) {
  if (typeof options === 'function') [options, callback] = [undefined, options];
  if (!hostname) throw invalidArgValue('hostname', hostname, 'must be a non-empty string');
  validateString(hostname, 'hostname');
  if (hostname.includes('\0')) throw invalidArgValue('hostname', hostname, 'must be a string without null bytes');
  validateFunction(callback, 'callback');
  if (typeof options === 'number') options = { family: options };
  if (options != null && typeof options !== 'object') throw invalidArgType('options', ['integer', 'object'], options);
  const family = /^IPv[46]$/.test(options?.family) ? Number(options.family[3]) : (options?.family ?? 0);
  const order = options?.order ?? (options?.verbatim === undefined ? settings.order : ORDERS[options.verbatim ? 0 : 1]);
  const hints = options?.hints ?? 0;
  validateNumber(hints, 'options.hints');
  if (hints & ~(HINTS.ADDRCONFIG | HINTS.ALL | HINTS.V4MAPPED)) throw invalidArgValue('hints', hints);
  const maps = family === 6 && hints & HINTS.V4MAPPED;
  validateOneOf(family, 'options.family', [0, 4, 6]);
  validateOneOf(order, 'options.order', ORDERS);

  /** @param {NetAddress[] | number} found */
  const answer = (found) => {
    if (typeof found === 'number') return callback(lookupError(found, hostname));
    const all = found.map(([address, , kind]) => ({ address, family: kind }));
    if (order !== 'verbatim') all.sort((a, b) => (order === 'ipv4first' ? 1 : -1) * (a.family - b.family));
    return options?.all ? callback(null, all) : callback(null, all[0].address, all[0].family);
  };
  const known = isIP(hostname)
    ? [/** @type {NetAddress} */ ([hostname, 0, isIP(hostname)])]
    : native.lookup(
        hostname,
        maps ? 0 : family,
        inContext((found) => answer(hints && typeof found !== 'number' ? follow(hints, family, found) : found)),
      );
  if (known) nextTick(answer, known);
}

/** @param {unknown} hostname @param {unknown} [options] */
function lookupPromise(hostname, options) {
  const { promise, resolve, reject } = Promise.withResolvers();
  /** @param {unknown} error @param {unknown} address @param {number} [family] */
  const settle = (error, address, family) => (error ? reject(error) : resolve(family ? { address, family } : address));
  lookup(hostname, options, settle);
  return promise;
}
Reflect.set(lookup, Symbol.for('nodejs.util.promisify.custom'), lookupPromise);

/** The part of `dns` that is the same with callbacks and promises. @param {Function} lookupForm */
function dnsWith(lookupForm) {
  return {
    lookup: lookupForm,
    getDefaultResultOrder: () => settings.order,
    /** @param {string} order */
    setDefaultResultOrder(order) {
      validateOneOf(order, 'dnsOrder', ORDERS);
      settings.order = order;
    },
  };
}

module.exports = { HINTS, dnsWith, lookup, lookupPromise };
