// An event's way through the tree.
const { stateOf } = require('../../../shared/events/event.js');
const { page } = require('../tree/records.js');
const { wrap } = require('../api/wrap.js');

/**
 * @param {import('../tree/records.js').Rec} target
 * @param {import('../../../shared/events/event.js').Event} event
 * @param {boolean} fromTask
 */
function route(target, event, fromTask) {
  const state = stateOf(event);
  const path = [];
  for (let node = /** @type {typeof target | null} */ (target); node; node = node.parent) {
    path.push(wrap(node));
    if (node === page && state.type !== 'load') path.push(globalThis);
  }
  const isClick = state.type === 'click' && 'button' in state.fields;
  return { path, done: isClick ? require('./activation.js').beginActivation(target, state, fromTask) : undefined };
}

module.exports = { route };
