// The entries of the performance timeline.
const host = require('native:host');
const { codedError } = require('../../format/errors.js');
const { INTERNAL, defineInterface, dictionary, needArguments, refuseScripts } = require('../interface.js');
const { validateNumber } = require('../../format/validate.js');

const FIELDS = /** @type {const} */ (['name', 'entryType', 'startTime', 'duration', 'detail']);

/** @param {any} time @param {string} name @returns {number} */
function timestamp(time, name) {
  validateNumber(time, name);
  if (time < 0) throw codedError(TypeError, 'ERR_PERFORMANCE_INVALID_TIMESTAMP', `${time} is not a valid timestamp`);
  return time;
}

/** @param {unknown} detail */
const copyOf = (detail) => (detail == null ? null : require('../clone/clone.js').structuredClone(detail));

class PerformanceEntry {
  #fields;

  /** @param {unknown} key @param {{name: string, entryType: string, startTime: number, duration: number, detail: unknown}} fields */
  constructor(key, fields) {
    refuseScripts(key);
    this.#fields = fields;
  }

  get name() {
    return this.#fields.name;
  }

  get entryType() {
    return this.#fields.entryType;
  }

  get startTime() {
    return this.#fields.startTime;
  }

  get duration() {
    return this.#fields.duration;
  }

  get detail() {
    return this.#fields.detail;
  }

  toJSON() {
    return { ...this.#fields };
  }

  /** @param {number} depth @param {object} options */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    return require('../../format/inspect/inspect.js').inspectAs(this, [...FIELDS], depth, options);
  }
}

class PerformanceMark extends PerformanceEntry {
  /** @param {string} name @param {unknown} [options] */
  constructor(name, options) {
    needArguments(arguments.length, 1, 'PerformanceMark');
    const given = dictionary(options, 'options');
    const startTime = timestamp(given.startTime ?? host.now(), 'startTime');
    super(INTERNAL, { name: `${name}`, entryType: 'mark', startTime, duration: 0, detail: copyOf(given.detail) });
  }
}

class PerformanceMeasure extends PerformanceEntry {}

for (const Class of [PerformanceEntry, PerformanceMark, PerformanceMeasure]) defineInterface(Class);

/** @param {string} name @param {number} startTime @param {number} duration @param {unknown} detail */
const measureEntry = (name, startTime, duration, detail) =>
  new PerformanceMeasure(INTERNAL, { name, entryType: 'measure', startTime, duration, detail: copyOf(detail) });

/** @param {string} name @param {number} startTime @param {number} duration @param {unknown[]} detail The call's arguments. */
const functionEntry = (name, startTime, duration, detail) =>
  new PerformanceEntry(INTERNAL, { name, entryType: 'function', startTime, duration, detail });

/** Those with this name and type, if given, by time. @param {PerformanceEntry[]} entries @param {string} [name] @param {string} [type] */
const select = (entries, name, type) =>
  entries
    .filter((entry) => entry.name === (name ?? entry.name) && entry.entryType === (type ?? entry.entryType))
    .sort((a, b) => a.startTime - b.startTime);

module.exports = {
  PerformanceEntry,
  PerformanceMark,
  PerformanceMeasure,
  functionEntry,
  measureEntry,
  select,
  timestamp,
};
