// The methods of dgram.Socket that tune it, and those for multicast.
const native = require('native:dgram');
const { codedError, describeErrno, errnoError, missingArgs } = require('../../format/errors.js');
const { validateNumber, validateString } = require('../../format/validate.js');
const { isIP } = require('../net/addresses.js');

const [EBADF, EINVAL] = [-9, -22];

/** @param {any} socket @param {boolean} opens @returns {DatagramHandle | undefined} */
const handleOf = (socket, opens = false) => socket._socket(opens);

/** @param {number} result @param {string} name */
function check(result, name) {
  if (result < 0) throw errnoError(result, name);
}

/** @param {any} socket @param {number} option @param {any} size Or nothing, to ask for it. */
function bufferSize(socket, option, ...size) {
  if (size.length && size[0] >>> 0 !== size[0])
    throw codedError(TypeError, 'ERR_SOCKET_BAD_BUFFER_SIZE', 'Buffer size must be a positive integer');
  const result = size[0] >= 2 ** 31 ? EINVAL : (handleOf(socket)?.option(option, size[0] ?? -1) ?? EBADF);
  if (result >= 0) return size.length ? undefined : result;
  const [code, message] = describeErrno(result);
  const syscall = option === native.SEND_BUFFER ? 'uv_send_buffer_size' : 'uv_recv_buffer_size';
  const text = `Could not get or set buffer size: ${syscall} returned ${code} (${message})`;
  const info = { errno: result, code, message, syscall };
  throw Object.assign(codedError(Error, 'ERR_SOCKET_BUFFER_SIZE', text), { name: 'SystemError', info });
}

/** @type {import('../stream/inherit.js').Methods} */
const methods = {};

for (const [name, option] of Object.entries({ Recv: native.RECEIVE_BUFFER, Send: native.SEND_BUFFER })) {
  methods[`get${name}BufferSize`] = function () {
    return bufferSize(this, option);
  };
  methods[`set${name}BufferSize`] = function (size) {
    bufferSize(this, option, size);
  };
}

for (const [name, option] of Object.entries({
  setBroadcast: native.BROADCAST,
  setMulticastLoopback: native.MULTICAST_LOOP,
  setMulticastTTL: native.MULTICAST_TTL,
  setTTL: native.TTL,
})) {
  const counts = name.endsWith('TTL');
  methods[name] = function (value) {
    if (counts) validateNumber(value, 'ttl');
    const number = counts ? value : Number(Boolean(value));
    check(number < 0 ? EINVAL : (handleOf(this)?.option(option, number) ?? EBADF), name);
    return option === native.BROADCAST ? undefined : value;
  };
}

/** @param {any} socket @param {string} name @param {number} action @param {unknown[]} hosts The group, the interface and the source. */
function multicast(socket, name, action, ...hosts) {
  /** @type {(NetAddress | undefined)[]} */
  const addresses = hosts.map((host) => (host == null ? undefined : [`${host}`, 0, isIP(`${host}`.split('%')[0])]));
  const handle = handleOf(socket, true);
  check(addresses.some((each) => each?.[2] === 0) ? EINVAL : (handle?.multicast(action, ...addresses) ?? EBADF), name);
}

for (const [verb, action] of Object.entries({ add: native.JOIN, drop: native.LEAVE })) {
  methods[`${verb}Membership`] = function (group, networkInterface) {
    handleOf(this);
    if (!group) throw missingArgs('multicastAddress');
    multicast(this, `${verb}Membership`, action, group, networkInterface);
  };
  methods[`${verb}SourceSpecificMembership`] = function (source, group, networkInterface) {
    handleOf(this);
    validateString(source, 'sourceAddress');
    validateString(group, 'groupAddress');
    multicast(this, `${verb}SourceSpecificMembership`, action, group, networkInterface, source);
  };
}

methods.setMulticastInterface = function (address) {
  handleOf(this);
  validateString(address, 'interfaceAddress');
  multicast(this, 'setMulticastInterface', native.INTERFACE, undefined, address);
};

module.exports = { methods };
