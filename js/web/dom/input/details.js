// <details>: its toggle event, and groups of one name, of which only one is open.
const { setAttribute } = require('native:changes');
const { attribute, wrap } = require('native:records');
const { post, DOM } = require('native:schedule');
const { every } = require('native:selectors');
const { run } = require('../../../webapi/events/target.js');
const { hasAnyTag } = require('../selectors/tests.js');
const { isTag, stateOf } = require('../tree/nodes.js');
const { copied } = require('../tree/watch.js');

/** @typedef {import('native:records').Rec} Rec */

const DETAILS = hasAnyTag('details');

/** Those in this tree, with its top. @param {Rec} top */
const allIn = (top) => every(DETAILS, top, top).filter((each) => isTag(each, 'details'));

/** The others of its group that are known to be open. @param {Rec} details */
function openPeers(details) {
  const name = attribute(details, 'name');
  if (!name) return [];
  return allIn(details.root).filter(
    (other) => other !== details && stateOf(other).open && attribute(other, 'name') === name,
  );
}

/** Queues the event if it has opened or closed. Changes that come before that task share one event. @param {Rec} details */
function noteState(details) {
  const state = stateOf(details);
  const open = attribute(details, 'open') !== null;
  if (open === !!state.open) return false;
  state.open = open;
  const oldState = state.toggling?.oldState ?? (open ? 'closed' : 'open');
  state.toggling?.task.close();
  const task = post(DOM, () => {
    state.toggling = undefined;
    const { ToggleEvent } = require('./events.js');
    run(wrap(details), new ToggleEvent('toggle', { oldState, newState: open ? 'open' : 'closed' }), true, true);
  });
  state.toggling = { task, oldState };
  return true;
}

/** Called from C with those whose `open` has changed. One that opens closes its group. @param {Rec[]} list */
function toggled(list) {
  for (const details of list) {
    if (!noteState(details) || !stateOf(details).open) continue;
    for (const other of openPeers(details)) setAttribute(other, 'open', null);
  }
}

/** Called from C with those that have a new name or place. One that joins an open group closes. @param {Rec[]} list */
function regrouped(list) {
  for (const details of list) {
    noteState(details);
    if (stateOf(details).open && openPeers(details).length) setAttribute(details, 'open', null);
  }
}

copied.follow = (copy) => regrouped(allIn(copy));

module.exports = { regrouped, toggled };
