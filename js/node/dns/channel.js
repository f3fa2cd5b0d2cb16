// What is under a dns.Resolver. c-ares is opened when it is first needed.
const native = require('native:dns');
const { codedError, errnoError, invalidArgValue, unsupported } = require('../../format/errors.js');
const { validateArray, validateInt32, validateString, validateUint32 } = require('../../format/validate.js');
const { isIP, portOf } = require('../net/addresses.js');
const { CODES } = require('./codes.js');
const { TYPES, present } = require('./records.js');

const [DNS_PORT, USUAL_TRIES, INVALID] = [53, 4, -22];

/** @typedef {(error: Error | null, result?: any) => void} Callback */

/** @param {string} code @param {string} syscall @param {string} hostname */
function dnsError(code, syscall, hostname) {
  const error = new Error(`${syscall} ${code}${hostname && ` ${hostname}`}`);
  return Object.assign(error, { errno: undefined, code, syscall }, hostname && { hostname });
}

/** @param {number} status */
const codeOf = (status) => Object.values(CODES)[status - 1] ?? 'UNKNOWN_ARES_ERROR';

/** In the form that c-ares reads. @param {string} server @param {number} index */
function serverOf(server, index) {
  validateString(server, `servers[${index}]`);
  const [, host = '', port = ''] = isIP(server)
    ? [server, server]
    : (/^\[(.+)\](?::(\d+))?$/.exec(server) ?? /^(.+):(\d+)$/.exec(server) ?? []);
  if (!isIP(host)) throw codedError(TypeError, 'ERR_INVALID_IP_ADDRESS', `Invalid IP address: ${server}`);
  return `${isIP(host) === 6 ? `[${host.replace(/%.*/, '')}]` : host}:${portOf(port || 0, 'port') || DNS_PORT}`;
}

class Channel {
  /** @type {DnsChannel | undefined} */
  opened;
  pending = 0;

  /** @param {Record<string, any>} [options] */
  constructor(options) {
    const { timeout = -1, tries = USUAL_TRIES, maxTimeout = 0 } = { ...options };
    validateInt32(timeout, 'options.timeout', -1);
    validateInt32(tries, 'options.tries', 1);
    validateUint32(maxTimeout, 'options.maxTimeout');
    if (maxTimeout) throw unsupported("dns.Resolver's maxTimeout option");
    this.timeout = timeout;
    this.tries = tries;
  }

  get handle() {
    return (this.opened ??= native.channel(this.timeout, this.tries));
  }

  /**
   * @template T
   * @param {string} syscall @param {string} name @param {Callback} callback @param {(found: T) => unknown} shape
   * @returns {(found: T | number) => void}
   */
  expect(syscall, name, callback, shape) {
    this.pending++;
    return (found) => {
      this.pending--;
      if (typeof found === 'number') callback(dnsError(codeOf(found), syscall, name));
      else callback(null, shape(found));
    };
  }

  /** @param {string} type @param {string} name @param {any} options @param {Callback} callback */
  query(type, name, options, callback) {
    const ascii = /[^\0-~]/.test(name) ? require('../lib/url.js').domainToASCII(name) || '\0' : name;
    const syscall = `query${type[0]}${type.slice(1).toLowerCase()}`;
    const shape = (/** @type {DnsRecord[]} */ records) => present(type, records, Boolean(options?.ttl));
    this.handle.query(ascii, TYPES[type].code, this.expect(syscall, name, callback, shape));
  }

  /** @param {string} address @param {Callback} callback */
  reverse(address, callback) {
    if (!isIP(address)) {
      const error = dnsError(errnoError(INVALID, '').code, 'getHostByAddr', address);
      throw Object.assign(error, { errno: INVALID });
    }
    this.handle.reverse(
      address.replace(/%.*/, ''),
      this.expect('getHostByAddr', address, callback, (names) => names),
    );
  }

  getServers() {
    const servers = this.handle.servers().split(' ').filter(Boolean);
    return servers.map((server) => server.replace(/^\[?(.*?)\]?:53$/, '$1'));
  }

  /** @param {any} servers */
  setServers(servers) {
    validateArray(servers, 'servers');
    /** @type {string[]} */
    const list = [];
    servers.forEach((/** @type {string} */ server, /** @type {number} */ index) => list.push(serverOf(server, index)));
    const problem = this.pending > 0 ? 'There are pending queries.' : this.handle.setServers(list.join());
    if (!problem) return;
    throw codedError(Error, 'ERR_DNS_SET_SERVERS_FAILED', `c-ares failed to set servers: "${problem}" [${servers}]`);
  }

  /** The two may come in either order. @param {any} first @param {any} [second] */
  setLocalAddress(first, second) {
    validateString(first, 'ipv4');
    if (second !== undefined) validateString(second, 'ipv6');
    const given = second === undefined ? [first] : [first, second];
    /** @param {string} message */
    const invalid = (message) => Object.assign(invalidArgValue('address', first), { message });
    if (!given.every(isIP)) throw invalid('Invalid IP address.');
    if (isIP(first) === isIP(second)) throw invalid(`Cannot specify two IPv${isIP(first)} addresses.`);
    const [v4 = '', v6 = ''] = [4, 6].map((family) => given.find((address) => isIP(address) === family));
    this.handle.setLocalAddress(v4, v6);
  }
}

/** As with lookup(), setServers() has no bearing on this. @type {Channel | undefined} */
let system;

/** @param {string} address @param {number} port @param {(error: Error | null, ...names: string[]) => void} callback */
function lookupService(address, port, callback) {
  (system ??= new Channel()).reverse(address, (error, names) => {
    if (!error) return callback(null, names[0], native.service(port));
    const [code, errno] = Reflect.get(error, 'code') === CODES.TIMEOUT ? ['EAI_AGAIN', -3001] : ['ENOTFOUND', -3008];
    callback(Object.assign(dnsError(code, 'getnameinfo', address), { errno }));
  });
}

module.exports = { Channel, lookupService };
