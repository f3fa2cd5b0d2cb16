// An event's way through the tree.
const { page, pathOf, recordOf } = require('native:records');

/** @type {typeof import('./activation.js') | undefined} */
let activation;

/**
 * @param {unknown} target
 * @param {import('../../../webapi/events/event.js').State} state
 * @param {boolean} fromTask
 */
function route(target, state, fromTask) {
  const path = pathOf(target);
  if (path[path.length - 1] === page.api && state.type !== 'load') path.push(globalThis);
  if (state.type !== 'click' || !('button' in state.fields)) return { path };
  activation ??= require('./activation.js');
  return { path, done: activation.beginActivation(recordOf(target), state, fromTask) };
}

module.exports = { route };
