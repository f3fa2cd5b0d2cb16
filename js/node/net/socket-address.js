// net.SocketAddress.
const { canonical } = require('native:ip');
const { invalidArgValue } = require('../../format/errors.js');
const { validateObject, validateString, validateUint32 } = require('../../format/validate.js');
const { isIP, portOf } = require('./addresses.js');

class SocketAddress {
  #parts;

  /** @param {Record<string, any>} [options] */
  constructor(options = {}) {
    validateObject(options, 'options');
    const { family: given = 'ipv4', port = 0, flowlabel = 0 } = options;
    const family = typeof given === 'string' ? given.toLowerCase() : given;
    if (family !== 'ipv4' && family !== 'ipv6') throw invalidArgValue('options.family', given);
    const { address: text = family === 'ipv4' ? '127.0.0.1' : '::' } = options;
    validateString(text, 'options.address');
    const number = portOf(port, 'options.port');
    validateUint32(flowlabel, 'options.flowlabel');
    const address = canonical(text);
    if (!address || family !== `ipv${isIP(address)}`)
      throw Object.assign(new Error('Invalid socket address'), { code: 'ERR_INVALID_ADDRESS' });
    this.#parts = { address, port: number, family, flowlabel: family === 'ipv6' ? flowlabel : 0 };
  }

  get address() {
    return this.#parts.address;
  }

  get port() {
    return this.#parts.port;
  }

  /** @returns {string} */
  get family() {
    return this.#parts.family;
  }

  get flowlabel() {
    return this.#parts.flowlabel;
  }

  toJSON() {
    return { ...this.#parts };
  }

  /** @param {number} depth @param {object} options @param {Function} inspect */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    return depth < 0 ? this : `SocketAddress ${inspect(this.#parts, options)}`;
  }

  /** @param {unknown} value @returns {value is SocketAddress} */
  static isSocketAddress(value) {
    return typeof value === 'object' && value !== null && #parts in value;
  }

  /** @param {string} input An address and a port, as a URL would have them. */
  static parse(input) {
    validateString(input, 'input');
    try {
      const { hostname, port } = new (require('../../webapi/url/url.js').URL)(`http://${input}`);
      const address = hostname.replace(/^\[(.*)\]$/, '$1');
      return new SocketAddress({ address, port: Number(port), family: address === hostname ? 'ipv4' : 'ipv6' });
    } catch {
      return undefined;
    }
  }
}

module.exports = { SocketAddress };
