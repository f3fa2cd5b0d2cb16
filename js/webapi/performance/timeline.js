// The marks and measures made so far.
const host = require('native:host');
const { codedError } = require('../../format/errors.js');
const { PerformanceMark, measureEntry, select, timestamp } = require('./entries.js');

/** @typedef {import('./entries.js').PerformanceEntry} Entry */

/** By type and then by name, so that clearing a name costs only its own. @type {Record<string, Map<string, Entry[]>>} */
const kept = { mark: new Map(), measure: new Map() };

/** @template {Entry} T @param {T} entry */
function keep(entry) {
  const named = kept[entry.entryType];
  if (!named.get(entry.name)?.push(entry)) named.set(entry.name, [entry]);
  require('./observer.js').announce(entry);
  return entry;
}

/** @param {string} name @param {object} [options] */
const mark = (name, options) => keep(new PerformanceMark(name, options));

/** @param {unknown} point A time, or the name of a mark. */
function timeOf(point) {
  if (typeof point === 'number') return timestamp(point, 'time');
  const latest = kept.mark.get(`${point}`)?.at(-1);
  if (latest) return latest.startTime;
  throw new (require('../dom-exception.js').DOMException)(
    `The "${point}" performance mark has not been set`,
    'SyntaxError',
  );
}

/** @param {string} message */
const contradiction = (message) => codedError(TypeError, 'ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS', message);

/** @param {string} name @param {any} startOrOptions @param {unknown} endMark */
function measure(name, startOrOptions, endMark) {
  const hasOptions = typeof startOrOptions === 'object' && startOrOptions !== null;
  const { start, end, duration, detail } = hasOptions ? startOrOptions : { start: startOrOptions ?? undefined };
  if (hasOptions && (start !== undefined || end !== undefined) && endMark !== undefined) {
    throw contradiction('endMark must not be specified');
  }
  if (start !== undefined && end !== undefined && duration !== undefined) {
    throw contradiction('Must not have options.start, options.end, and options.duration specified');
  }
  let to = host.now();
  if ((endMark ?? end) !== undefined) to = timeOf(endMark ?? end);
  else if (start !== undefined && duration !== undefined) to = timeOf(start) + timeOf(duration);
  const from =
    start !== undefined ? timeOf(start) : end !== undefined && duration !== undefined ? to - timeOf(duration) : 0;
  return keep(measureEntry(`${name}`, from, to - from, detail));
}

/** @param {string} type @param {string} [name] */
function clear(type, name) {
  if (name === undefined) kept[type].clear();
  else kept[type].delete(`${name}`);
}

/** @param {string} [name] @param {string} [type] */
function find(name, type) {
  const lists = Object.values(kept).flatMap((named) =>
    name === undefined ? [...named.values()] : [named.get(name) ?? []],
  );
  return select(lists.flat(), name, type);
}

module.exports = { clear, find, mark, measure };
