const host = require('native:host');
const { setImmediate } = require('native:node_timers');
const { defineLazily } = require('../../host/lazy.js');
const { Performance, observation, performance } = require('../../webapi/performance/global.js');
const { eventLoopUtilization } = require('../perf/utilization.js');

const entries = () => require('../../webapi/performance/entries.js');
const observers = () => require('../../webapi/performance/observer.js');
const histograms = () => require('../perf/histogram.js');

observation.later = setImmediate;
observation.types.unshift('function');

/** Times each call, to the end of any promise that it returns. @param {Function} original @param {{histogram?: any}} [options] */
function timerify(original, { histogram } = {}) {
  require('../../format/validate.js').validateFunction(original, 'fn');
  /** @this {unknown} @param {unknown[]} args @returns {unknown} */
  function timerified(...args) {
    const start = host.now();
    const finish = () => {
      const duration = host.now() - start;
      histogram?.record(Math.max(1, Math.ceil(duration * 1e6)));
      observers().announce(Object.assign(entries().functionEntry(original.name, start, duration, args), args));
    };
    const result = new.target ? Reflect.construct(original, args) : original.apply(this, args);
    if (!new.target && typeof result?.finally === 'function') return result.finally(finish);
    finish();
    return result;
  }
  return Object.defineProperties(timerified, {
    length: { value: original.length },
    name: { value: `timerified ${original.name}` },
  });
}

for (const value of [eventLoopUtilization, timerify]) {
  Object.defineProperty(Performance.prototype, value.name, { value, writable: true, configurable: true });
}

/** @type {Record<string, any>} */
const exported = { Performance, performance, eventLoopUtilization, timerify };
defineLazily(
  exported,
  {
    PerformanceEntry: () => entries().PerformanceEntry,
    PerformanceMark: () => entries().PerformanceMark,
    PerformanceMeasure: () => entries().PerformanceMeasure,
    PerformanceObserver: () => observers().PerformanceObserver,
    PerformanceObserverEntryList: () => observers().PerformanceObserverEntryList,
    createHistogram: () => histograms().createHistogram,
    monitorEventLoopDelay: () => histograms().monitorEventLoopDelay,
  },
  true,
);

module.exports = exported;
