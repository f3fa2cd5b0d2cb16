// net.BlockList. An IPv4 address and the IPv6 address that it maps to are the same here.
const { hexadecimal } = require('native:ip');
const { invalidArgType, invalidArgValue } = require('../../format/errors.js');
const { validateArray, validateInt32, validateString } = require('../../format/validate.js');
const { SocketAddress } = require('./socket-address.js');

/** @typedef {{text: string, first: string, last: string}} Rule Its bounds are in hexadecimal. */

const PRIVATE_RANGES = Object.freeze(
  '10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 127.0.0.0/8 ::1/128 169.254.0.0/16 fe80::/10 fc00::/7'.split(' '),
);
const RULE = /^(Address|Subnet|Range): (IPv[46]) ([\da-f:.]+)(?:[/-]([\da-f:.]+))?$/i;

/** @param {any} address @param {any} family @param {string} name */
function addressOf(address, family, name) {
  if (SocketAddress.isSocketAddress(address)) return address;
  validateString(address, name);
  validateString(family, 'family');
  return new SocketAddress({ address, family });
}

/** @param {SocketAddress} address */
const keyOf = ({ address }) => /** @type {string} */ (hexadecimal(address));

/** @param {SocketAddress} address */
const labelOf = ({ family, address }) => `IPv${family.at(-1)} ${address}`;

/** @param {unknown} start @param {unknown} end @param {unknown} family @returns {Rule} */
function rangeOf(start, end, family) {
  const [from, to] = [addressOf(start, family, 'start'), addressOf(end, family, 'end')];
  if (keyOf(from) > keyOf(to)) throw invalidArgValue('start', from, 'must come before end');
  return { text: `Range: ${labelOf(from)}-${to.address}`, first: keyOf(from), last: keyOf(to) };
}

/** @param {unknown} given @param {any} prefix @param {unknown} family @returns {Rule} */
function subnetOf(given, prefix, family) {
  const network = addressOf(given, family, 'network');
  const bits = network.family === 'ipv4' ? 32 : 128;
  validateInt32(prefix, 'prefix', 0, bits);
  const [number, hosts] = [BigInt(`0x${keyOf(network)}`), (1n << BigInt(bits - prefix)) - 1n];
  const [first, last] = [number & ~hosts, number | hosts].map((bound) => bound.toString(16).padStart(32, '0'));
  return { text: `Subnet: ${labelOf(network)}/${prefix + 0}`, first, last };
}

/** @param {any} cidr */
function cidrOf(cidr) {
  validateString(cidr, 'cidr');
  const slash = cidr.lastIndexOf('/');
  if (slash < 0) throw invalidArgValue('cidr', cidr, 'must contain a prefix length (e.g. "10.0.0.0/8")');
  if (!/^\d+$/.test(cidr.slice(slash + 1)))
    throw invalidArgValue('cidr', cidr, 'prefix length must be a valid integer');
  return subnetOf(cidr.slice(0, slash), Number(cidr.slice(slash + 1)), cidr.includes(':') ? 'ipv6' : 'ipv4');
}

/** @param {Rule[]} rules @param {Rule} rule */
function remove(rules, { text }) {
  const index = rules.findLastIndex((each) => each.text === text);
  if (index >= 0) rules.splice(index, 1);
}

class BlockList {
  /** The text of each rule for one address, by that address. @type {Map<string, string>} */
  #addresses = new Map();
  /** @type {Rule[]} */
  #subnets = [];
  /** @type {Rule[]} */
  #ranges = [];

  /** @param {unknown} address */
  addAddress(address, family = 'ipv4') {
    this.addAddresses([addressOf(address, family, 'address')]);
  }

  /** @param {unknown[]} addresses */
  addAddresses(addresses, family = 'ipv4') {
    validateArray(addresses, 'addresses');
    for (const address of addresses.map((each, index) => addressOf(each, family, `addresses[${index}]`)))
      this.#addresses.set(keyOf(address), `Address: ${labelOf(address)}`);
  }

  /** @param {unknown} start @param {unknown} end */
  addRange(start, end, family = 'ipv4') {
    this.#ranges.push(rangeOf(start, end, family));
  }

  /** @param {unknown} network @param {unknown} prefix */
  addSubnet(network, prefix, family = 'ipv4') {
    this.#subnets.push(subnetOf(network, prefix, family));
  }

  /** @param {unknown} cidr */
  addCIDR(cidr) {
    this.#subnets.push(cidrOf(cidr));
  }

  /** @param {unknown[]} cidrs */
  addCIDRs(cidrs) {
    validateArray(cidrs, 'cidrs');
    for (const rule of cidrs.map(cidrOf)) this.#subnets.push(rule);
  }

  /** @param {unknown} address */
  removeAddress(address, family = 'ipv4') {
    this.#addresses.delete(keyOf(addressOf(address, family, 'address')));
  }

  /** @param {unknown} start @param {unknown} end */
  removeRange(start, end, family = 'ipv4') {
    remove(this.#ranges, rangeOf(start, end, family));
  }

  /** @param {unknown} network @param {unknown} prefix */
  removeSubnet(network, prefix, family = 'ipv4') {
    remove(this.#subnets, subnetOf(network, prefix, family));
  }

  /** @param {unknown} cidr */
  removeCIDR(cidr) {
    remove(this.#subnets, cidrOf(cidr));
  }

  /** @param {unknown} address */
  check(address, family = 'ipv4') {
    let key = '';
    try {
      key = keyOf(addressOf(address, family, 'address'));
    } catch (error) {
      if (/** @type {any} */ (error).code === 'ERR_INVALID_ARG_TYPE') throw error;
      return false;
    }
    const holds = (/** @type {Rule} */ { first, last }) => first <= key && key <= last;
    return this.#addresses.has(key) || this.#subnets.some(holds) || this.#ranges.some(holds);
  }

  clear() {
    this.#addresses.clear();
    this.#subnets.length = this.#ranges.length = 0;
  }

  toJSON() {
    return this.rules;
  }

  /** Text that is no rule is passed over. @param {unknown} data */
  fromJSON(data) {
    const texts = typeof data === 'string' ? JSON.parse(data) : data;
    if (!Array.isArray(texts) || texts.some((text) => typeof text !== 'string'))
      throw invalidArgType('data', ['string', 'string[]'], texts);
    for (const text of texts) {
      const [, kind, family, address, more] = RULE.exec(text) ?? [];
      if (kind === 'Address') this.addAddress(address, family);
      else if (kind === 'Subnet') this.addSubnet(address, Number(more), family);
      else if (kind === 'Range') this.addRange(address, more, family);
    }
  }

  /** The newest of each kind is first. */
  get rules() {
    return [...[...this.#ranges, ...this.#subnets].map(({ text }) => text), ...this.#addresses.values()].reverse();
  }

  get size() {
    return this.#addresses.size + this.#subnets.length + this.#ranges.length;
  }

  /** @param {number} depth @param {object} options @param {Function} inspect */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    return depth < 0 ? this : `BlockList ${inspect({ rules: this.rules }, options)}`;
  }

  /** @param {unknown} value */
  static isBlockList(value) {
    return typeof value === 'object' && value !== null && #ranges in value;
  }

  static PRIVATE_RANGES = PRIVATE_RANGES;
}

/** Checks the option of a server or a socket. @param {unknown} value */
function validateBlockList(value) {
  if (!BlockList.isBlockList(value)) throw invalidArgType('options.blockList', 'net.BlockList', value);
}

module.exports = { BlockList, validateBlockList };
