// Posting to a handle, and firing what it delivers, for ports, broadcast channels and workers.
const { UNREADABLE, VALUE } = require('native:ports');

const transfer = () => require('../clone/transfer.js');

/**
 * @param {PortHandle} handle
 * @param {IArguments} given To postMessage(): a value, and perhaps what to transfer.
 * @param {object} [source] The port itself, which cannot travel through itself.
 */
function post(handle, given, source) {
  if (!given.length) throw require('../../format/errors.js').missingArgs('message');
  const list = given[1] === undefined ? undefined : transfer().transfersOfPost(given[1]);
  if (source && list?.includes(source)) throw transfer().cloneError('Transfer list contains source port');
  handle.post(given[0], list);
}

/** @typedef {(target: object, type: string, data: unknown, ports?: object[]) => void} Firer */

/**
 * Its events skip what MessageEvent's constructor does to a script's options, which is slow.
 * That also turns undefined into null, as Node does to a message and a browser does not.
 * @returns {Firer}
 */
function makeFirer() {
  const { Event, stateOf } = require('../events/event.js');
  const { MessageEvent } = require('../events/kinds.js');
  const { fire } = require('../events/target.js');
  const defaults = stateOf(new MessageEvent('')).fields;
  return (target, type, data, ports) => {
    const event = Reflect.construct(Event, [type], MessageEvent);
    const fields = (stateOf(event).fields = Object.create(defaults));
    fields.data = data;
    if (ports) fields.ports = Object.freeze(ports);
    fire(target, event);
  };
}

/** @type {Firer | undefined} */
let firer;

/** @param {object} item */
const isPort = (item) => transfer().ports.handleOf(item);

/**
 * Fires `message` or `messageerror`, if the delivery is a message.
 * @param {object} target
 * @param {number} kind
 * @param {unknown} data
 * @param {object[]} [transferred]
 */
function fireMessage(target, kind, data, transferred) {
  if (kind !== VALUE && kind !== UNREADABLE) return;
  (firer ??= makeFirer())(target, kind === VALUE ? 'message' : 'messageerror', data, transferred?.filter(isPort));
}

module.exports = { post, fireMessage };
