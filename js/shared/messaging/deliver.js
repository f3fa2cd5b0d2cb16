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

/** @type {typeof import('../events/kinds.js').MessageEvent} */
let MessageEvent;
/** @type {typeof import('../events/target.js').fire} */
let fire;

/**
 * Fires `message` or `messageerror`, if the delivery is a message.
 * @param {object} target
 * @param {number} kind
 * @param {unknown} data
 * @param {object[]} [transferred]
 */
function fireMessage(target, kind, data, transferred) {
  if (kind !== VALUE && kind !== UNREADABLE) return;
  MessageEvent ??= require('../events/kinds.js').MessageEvent;
  fire ??= require('../events/target.js').fire;
  const ports = transferred?.filter((item) => transfer().ports.handleOf(item));
  fire(target, new MessageEvent(kind === VALUE ? 'message' : 'messageerror', { data, ports }));
}

module.exports = { post, fireMessage };
