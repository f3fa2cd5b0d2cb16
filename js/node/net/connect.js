// The way from socket.connect() to 'connect': look the host up, then try its addresses in turn.
const native = require('native:net');
const { setTimeout } = require('native:node_timers');
const { nextTick } = require('native:schedule');
const { codedError, errnoError } = require('../../format/errors.js');
const { validateFunction, validateInteger, validateString } = require('../../format/validate.js');
const { UNIX, isIP, portOf } = require('./addresses.js');

const TIMED_OUT = -110;
const defaults = { autoSelectFamily: true, attemptTimeout: 500 };

/** @param {unknown} address */
const badAddress = (address) => codedError(TypeError, 'ERR_INVALID_IP_ADDRESS', `Invalid IP address: ${address}`);

/** Takes turns between the families, starting with the resolver's favourite. @param {NetAddress[]} addresses */
function interleave(addresses) {
  const unique = [...new Map(addresses.map((address) => [address[0], address])).values()];
  const groups = [true, false].map((first) => unique.filter((address) => (address[2] === unique[0][2]) === first));
  return unique.flatMap((_, index) => groups.flatMap((group) => group.slice(index, index + 1)));
}

class Dialer {
  /** @type {NetAddress[]} */
  addresses = [];
  /** @type {Error[]} */
  errors = [];
  /** @type {Timeout | undefined} */
  timer;

  /** @param {import('./connection.js').Connection} connection @param {Record<string, any>} options */
  constructor(connection, options) {
    this.connection = connection;
    this.socket = connection.socket;
    this.options = options;
  }

  /** A socket may be destroyed, and even be connecting again, by the time that an answer comes. */
  get wanted() {
    return this.connection.dialer === this;
  }

  check() {
    const { path, port, host, localAddress, localPort, lookup } = this.options;
    if (path) return validateString(path, 'options.path');
    if (host) validateString(host, 'options.host');
    if (localAddress && !isIP(localAddress)) throw badAddress(localAddress);
    if (localPort) validateInteger(localPort, 'options.localPort');
    if (port !== undefined) portOf(port, 'Port');
    if (lookup != null) validateFunction(lookup, 'options.lookup');
    if (this.options.blockList) require('./block-list.js').validateBlockList(this.options.blockList);
  }

  start() {
    const { path, family = 0, localAddress, autoSelectFamily = defaults.autoSelectFamily } = this.options;
    const [host, port] = [this.options.host || 'localhost', this.options.port | 0];
    if (path) return this.tryEach([[path, 0, UNIX]]);
    if (isIP(host)) return nextTick(() => this.tryEach([[host, port, isIP(host)]]));

    this.socket._host = host;
    const all = autoSelectFamily && !family && !localAddress;
    /** @param {unknown} error @param {any} first @param {number} [kind] */
    const found = (error, first, kind) => {
      /** @type {{address: string, family?: number}[]} */
      const answers = !error && Array.isArray(first) ? first : [{ address: first, family: kind }];
      for (const answer of answers)
        if (this.wanted) this.socket.emit('lookup', error, answer.address, answer.family, host);
      const good = answers.filter(({ address }) => isIP(address));
      const failure = error || (good.length === 0 && badAddress(answers[0]?.address));
      if (failure) nextTick(() => this.wanted && this.socket.destroy(failure));
      else this.tryEach(interleave(good.map(({ address }) => [address, port, isIP(address)])));
    };
    (this.options.lookup ?? require('../lib/dns.js').lookup)(host, { family, hints: this.options.hints || 0, ...(all && { all }) }, found);
  }

  /** @param {NetAddress[]} addresses */
  tryEach(addresses) {
    this.addresses = addresses;
    if (this.wanted) this.attempt();
  }

  /** @returns {void} */
  attempt() {
    const [to] = this.addresses;
    const { localAddress, localPort, autoSelectFamilyAttemptTimeout = defaults.attemptTimeout } = this.options;
    if (to[2] !== UNIX && (this.options.blockList ?? this.socket.blockList)?.check(to[0], `ipv${to[2]}`))
      return this.next(codedError(Error, 'ERR_IP_BLOCKED', `IP(${to[0]}) is blocked by net.BlockList`));
    if (to[2] !== UNIX) this.socket.emit('connectionAttempt', ...to);
    if (!this.wanted) return;
    /** @type {NetAddress} */
    const from = [localAddress || (to[2] === 6 ? '::' : '0.0.0.0'), localPort | 0, to[2]];
    const status = /** @type {NetHandle} */ (this.connection.handle).connect(
      to,
      localAddress || localPort ? from : undefined,
    );
    if (status) return this.concluded(status);
    if (this.addresses.length === 1) return;
    this.timer = setTimeout(() => {
      this.socket.emit('connectionAttemptTimeout', ...to);
      this.next(errnoError(TIMED_OUT, 'connect', to[0], to[1]));
    }, autoSelectFamilyAttemptTimeout);
  }

  /** @param {number} status */
  concluded(status) {
    this.timer?.close();
    if (status === 0) return this.connection.connected();
    const [to] = this.addresses;
    const error = errnoError(status, 'connect', to[0], to[1]);
    if (this.addresses.length === 1) this.socket.connecting = false;
    this.socket.emit('connectionAttemptFailed', ...to, error);
    this.next(error);
  }

  /** @param {Error & {code: string}} error */
  next(error) {
    if (!this.wanted) return;
    this.errors.push(error);
    this.addresses.shift();
    if (this.addresses.length > 0) {
      this.connection.attach(native.open());
      return this.attempt();
    }
    const { code } = /** @type {typeof error} */ (this.errors[0]);
    this.socket.destroy(this.errors.length > 1 ? Object.assign(new AggregateError(this.errors), { code }) : error);
  }
}

module.exports = { Dialer, defaults };
