// Histograms of nanoseconds, and the one that samples the loop's delay.
const host = require('native:host');
const { setInterval } = require('native:node_timers');
const { outOfRange } = require('../../format/errors.js');
const { validateInteger, validateNumber } = require('../../format/validate.js');

/** Values are kept to this many bits, or three decimal figures, which bounds the memory. */
const PRECISION = 11;

const now = () => Math.round(host.now() * 1e6);

/** How often each value was seen. @type {WeakMap<Histogram, Map<number, number>>} */
const tallies = new WeakMap();
const tallyOf = (/** @type {Histogram} */ histogram) => /** @type {Map<number, number>} */ (tallies.get(histogram));

/** @param {Histogram} histogram @param {number} value @param {number} [times] */
function note(histogram, value, times = 1) {
  const step = 2 ** Math.max(0, Math.floor(Math.log2(value)) + 1 - PRECISION);
  const rounded = value - (value % step);
  tallyOf(histogram).set(rounded, (tallyOf(histogram).get(rounded) ?? 0) + times);
}

class Histogram {
  constructor() {
    tallies.set(this, new Map());
  }

  /** @param {(value: number) => number} term */
  #sum(term) {
    return [...tallyOf(this)].reduce((total, [value, times]) => total + term(value) * times, 0);
  }

  get count() {
    return this.#sum(() => 1);
  }

  get min() {
    return Math.min(2 ** 63, ...tallyOf(this).keys());
  }

  get max() {
    return Math.max(0, ...tallyOf(this).keys());
  }

  get mean() {
    return this.#sum((value) => value) / this.count;
  }

  get stddev() {
    const { mean } = this;
    return Math.sqrt(this.#sum((value) => (value - mean) ** 2) / this.count);
  }

  /** No value is too large to keep. */
  get exceeds() {
    return 0;
  }

  /** @param {number} percent */
  percentile(percent) {
    validateNumber(percent, 'percentile');
    if (!(percent > 0 && percent <= 100)) throw outOfRange('percentile', '> 0 && <= 100', percent);
    let wanted = Math.round((percent / 100) * this.count);
    return [...tallyOf(this)].sort(([a], [b]) => a - b).find(([, times]) => (wanted -= times) <= 0)?.[0] ?? 0;
  }

  reset() {
    tallyOf(this).clear();
  }
}

class RecordableHistogram extends Histogram {
  /** @type {number | undefined} */
  #last;

  /** @param {number | bigint} value */
  record(value) {
    if (typeof value !== 'bigint') validateInteger(value, 'val', 1);
    note(this, Number(value));
  }

  recordDelta() {
    const time = now();
    if (this.#last !== undefined) note(this, time - this.#last);
    this.#last = time;
  }

  /** @param {Histogram} other */
  add(other) {
    for (const [value, times] of [...tallyOf(other)]) note(this, value, times);
  }
}

class DelayHistogram extends Histogram {
  #resolution;
  /** @type {Timeout | undefined} */
  #timer;

  /** @param {number} resolution */
  constructor(resolution) {
    super();
    this.#resolution = resolution;
  }

  enable() {
    if (this.#timer) return false;
    let last = now();
    const sample = () => {
      const before = last;
      last = now();
      note(this, last - before);
    };
    this.#timer = setInterval(sample, this.#resolution).unref();
    return true;
  }

  disable() {
    const timer = this.#timer?.close();
    this.#timer = undefined;
    return timer !== undefined;
  }
}

function monitorEventLoopDelay({ resolution = 10 } = {}) {
  validateInteger(resolution, 'options.resolution', 1);
  return new DelayHistogram(resolution);
}

module.exports = { createHistogram: () => new RecordableHistogram(), monitorEventLoopDelay };
