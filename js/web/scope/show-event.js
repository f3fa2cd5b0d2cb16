// An event on one line, for the console.
const { stateOf } = require('../../webapi/events/event.js');
const { inspect } = require('../../format/inspect/inspect.js');

/** The fields that tell events of one kind apart. */
const TELLING = ['data', 'key', 'message', 'reason'];

/** @param {import('../../webapi/events/event.js').Event} event */
function showEvent(event) {
  const { type, target, trusted, fields } = stateOf(event);
  const keys = [...TELLING, ...('view' in fields ? [] : ['detail'])].filter((key) => fields[key] != null);
  const shown = [['type', type], ['target', target], ['isTrusted', trusted], ...keys.map((key) => [key, fields[key]])];
  const show = (/** @type {unknown} */ value) => inspect(value, { depth: 0, breakLength: Infinity }).split('\n')[0];
  return `${event.constructor.name} {${shown.map(([key, value]) => `${key}: ${show(value)}`).join(', ')}}`;
}

module.exports = { showEvent };
