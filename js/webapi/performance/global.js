// The `performance` object. It reads the loop's clock, so it follows a virtual one.
const host = require('native:host');
const schedule = require('native:schedule');
const { EventTarget } = require('../events/target.js');
const { INTERNAL, defineInterface, needArguments, refuseScripts } = require('../interface.js');

/** What a platform may change about observers. */
const observation = {
  types: ['mark', 'measure'],
  /** @type {(deliver: () => void) => unknown} */
  later: (deliver) => schedule.post(schedule.DOM, deliver),
};

const timeOrigin = Date.now() - host.now();
const timeline = () => require('./timeline.js');

class Performance extends EventTarget {
  /** @param {unknown} [key] */
  constructor(key) {
    refuseScripts(key);
    super();
  }

  get timeOrigin() {
    return timeOrigin;
  }

  now() {
    return host.now();
  }

  /** @param {string} name @param {object} [options] */
  mark(name, options) {
    needArguments(arguments.length, 1, 'mark');
    return timeline().mark(name, options);
  }

  /** @param {string} name @param {unknown} [start] @param {unknown} [end] */
  measure(name, start, end) {
    needArguments(arguments.length, 1, 'measure');
    return timeline().measure(name, start, end);
  }

  /** @param {string} [name] */
  clearMarks(name) {
    timeline().clear('mark', name);
  }

  /** @param {string} [name] */
  clearMeasures(name) {
    timeline().clear('measure', name);
  }

  getEntries() {
    return timeline().find();
  }

  /** @param {string} name @param {string} [type] */
  getEntriesByName(name, type) {
    needArguments(arguments.length, 1, 'getEntriesByName');
    return timeline().find(`${name}`, type);
  }

  /** @param {string} type */
  getEntriesByType(type) {
    needArguments(arguments.length, 1, 'getEntriesByType');
    return timeline().find(undefined, `${type}`);
  }

  toJSON() {
    return { timeOrigin };
  }
}
defineInterface(Performance);

module.exports = { Performance, observation, performance: new Performance(INTERNAL) };
