const { copy } = require('native:records');
const { stateOf } = require('./nodes.js');
const { copied } = require('./watch.js');

/** The parts of a node's state that a copy takes along. */
const COPIED = ['value', 'checked', 'indeterminate'];

/** @param {unknown} node @param {unknown} deep @param {unknown} doc */
function clone(node, deep, doc) {
  const copies = copy(node, !!deep, doc);
  for (let i = 1; i < copies.length; i += 2) {
    const state = stateOf(copies[i]);
    for (const key of COPIED) if (state[key] !== undefined) stateOf(copies[i + 1])[key] = state[key];
  }
  copied.follow?.(copies[0]);
  return copies[0];
}

module.exports = { clone };
