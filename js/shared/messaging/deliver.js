// Posting to a handle, and firing what it delivers, for ports, broadcast channels and workers.
const { UNREADABLE, VALUE } = require('native:ports');

const transfer = () => require('../clone/transfer.js');

/**
 * @param {PortHandle} handle
 * @param {IArguments} given To postMessage(): a value, and perhaps what to transfer.
 * @param {object} [source] The port itself, which cannot travel through itself.
 */
function post(handle, given, source) {
  if (!given.length) throw require('../errors.js').missingArgs('message');
  const list = given[1] === undefined ? undefined : transfer().transfersOfPost(given[1]);
  if (source && list?.includes(source)) throw transfer().cloneError('Transfer list contains source port');
  handle.post(given[0], list);
}

/**
 * The `message` or `messageerror` event for a delivery.
 * @param {number} kind
 * @param {unknown} data
 * @param {object[]} [transferred]
 */
function eventFor(kind, data, transferred) {
  const { MessageEvent } = require('../events/kinds.js');
  const ports = transferred?.filter((item) => transfer().ports.handleOf(item));
  return new MessageEvent(kind === VALUE ? 'message' : 'messageerror', { data, ports });
}

/**
 * Fires that event, if the delivery is a message.
 * @param {object} target
 * @param {number} kind
 * @param {unknown} data
 * @param {object[]} [transferred]
 */
function fireMessage(target, kind, data, transferred) {
  if (kind === VALUE || kind === UNREADABLE)
    require('../events/target.js').fire(target, eventFor(kind, data, transferred));
}

module.exports = { post, fireMessage };
