// A window's messages to itself.
const { post, MESSAGE } = require('native:schedule');
const { MessageEvent } = require('../../webapi/events/kinds.js');
const { fire } = require('../../webapi/events/target.js');
const { needArguments } = require('../../webapi/interface.js');
const { ORIGIN } = require('../page/address.js');

/** @param {string} target */
function isForUs(target) {
  if (target === '*' || target === '/') return true;
  const { protocol } =
    require('../../webapi/url/url.js').URL.parse(target) ??
    require('../exception.js').fail('SyntaxError', `Invalid target origin '${target}' in a call to 'postMessage'.`);
  return protocol === 'file:';
}

/** @param {unknown} message @param {unknown[]} transfer @returns {[unknown, unknown[]]} */
function copy(message, transfer) {
  if (!transfer.length && Object(message) !== message && typeof message !== 'symbol') return [message, []];
  const ports = transfer.filter((each) => each instanceof require('../../webapi/messaging/port.js').MessagePort);
  return require('../../webapi/clone/clone.js').structuredClone([message, ports], { transfer });
}

/** @param {unknown} message @param {any} [options] Or the target's origin. @param {Iterable<unknown>} [list] */
function postMessage(message, options = undefined, list = []) {
  needArguments(arguments.length, 1, 'postMessage');
  const { targetOrigin = '/', transfer = [] } =
    typeof options === 'object' && options ? options : { targetOrigin: options ?? undefined, transfer: list };
  const wanted = isForUs(`${targetOrigin}`);
  const [data, ports] = copy(message, [...transfer]);
  if (wanted)
    post(MESSAGE, () =>
      fire(globalThis, new MessageEvent('message', { data, ports, origin: ORIGIN, source: globalThis })),
    );
}

module.exports = { postMessage };
