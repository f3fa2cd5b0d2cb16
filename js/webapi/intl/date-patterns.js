// Between the options of a DateTimeFormat and ICU's skeletons and patterns.
const native = require('native:intl');
const { cached } = require('./cache.js');

/** @param {string} letter */
const numeric = (letter) => ({ '2-digit': letter + letter, numeric: letter });
/** @param {string} letter @param {number} short */
const named = (letter, short) => ({ narrow: letter.repeat(5), long: letter.repeat(4), short: letter.repeat(short) });

/** Each option, in the order in which they are read, with the skeleton for each of its values. */
const COMPONENTS = Object.entries({
  weekday: named('E', 1),
  era: named('G', 1),
  year: numeric('y'),
  month: { ...named('M', 3), ...numeric('M') },
  day: numeric('d'),
  dayPeriod: named('B', 1),
  hour: numeric('j'),
  minute: numeric('m'),
  second: numeric('s'),
  fractionalSecondDigits: { 1: 'S', 2: 'SS', 3: 'SSS' },
  timeZoneName: {
    long: 'zzzz',
    short: 'z',
    longOffset: 'OOOO',
    shortOffset: 'O',
    longGeneric: 'vvvv',
    shortGeneric: 'v',
  },
}).map(([name, values]) => ({
  name,
  skeletons: /** @type {Record<string, string>} */ (values),
  values: Object.keys(values),
}));

const STYLES = ['full', 'long', 'medium', 'short'];

/** @type {Record<string, string>} */
const HOUR_LETTERS = { h11: 'K', h12: 'h', h23: 'H', h24: 'k' };
/** Letters of a pattern that stand for the same option as another. @type {Record<string, string>} */
const SAME_AS = { c: 'E', e: 'E', L: 'M', b: 'B', h: 'j', H: 'j', k: 'j', K: 'j' };

const generatorOf = cached((id) => native.openGenerator(id));

/** Its runs of one letter, without what is quoted. @param {string} pattern @returns {string[]} */
const fieldsOf = (pattern) => pattern.replace(/'[^']*'/g, ' ').match(/([a-zA-Z])\1*/g) ?? [];

/** @param {string} pattern */
function hourCycleOf(pattern) {
  const letter = fieldsOf(pattern).find((field) => SAME_AS[field[0]] === 'j')?.[0];
  return Object.keys(HOUR_LETTERS).find((cycle) => HOUR_LETTERS[cycle] === letter);
}

const usualHourCycle = cached((id) => hourCycleOf(native.bestPattern(generatorOf(id), 'j')) ?? 'h23');

/** @param {string} pattern @param {string} cycle */
const withHourCycle = (pattern, cycle) =>
  pattern.replace(/'[^']*'|[hHkK]/g, (found) => (found.length > 1 ? found : HOUR_LETTERS[cycle]));

/**
 * The data of ICU 72, and no other, writes Canada's dates as the USA's. Programs rely on en-CA for 2026-03-02.
 * @param {string} id @param {string} pattern @param {boolean} [fullYear]
 */
function mended(id, pattern, fullYear) {
  if (!/^en_CA\b/.test(id)) return pattern;
  return pattern.replace(/M+(\/d+)?(?:\/(y+))?/, (whole, day, year) =>
    day || year ? `${year ? `${fullYear ? 'y' : year}-` : ''}MM${day ? '-dd' : ''}` : whole,
  );
}

/** @param {string} id @param {string} skeleton @param {string} cycle */
function skeletonPattern(id, skeleton, cycle) {
  const pattern = native.bestPattern(generatorOf(id), skeleton.replaceAll('j', HOUR_LETTERS[cycle]));
  return withHourCycle(mended(id, pattern), cycle);
}

/** @param {string} id @param {string | undefined} date @param {string | undefined} time @param {string} cycle */
function stylePattern(id, date, time, cycle) {
  const pattern = mended(
    id,
    native.stylePattern(id, STYLES.indexOf(date ?? '') + 1, STYLES.indexOf(time ?? '') + 1),
    true,
  );
  if (!time || hourCycleOf(pattern) === cycle) return pattern;
  return skeletonPattern(
    id,
    native
      .skeletonOf(pattern)
      .replace(/[abB]/g, '')
      .replace(/[hHkK]/g, 'j'),
    cycle,
  );
}

/** The options that a pattern amounts to. @param {string} pattern */
function componentsOf(pattern) {
  const fields = fieldsOf(pattern).map((field) => (SAME_AS[field[0]] ?? field[0]).repeat(field.length));
  const entries = COMPONENTS.map(({ name, skeletons, values }) => {
    const exact = values.find((value) => fields.includes(skeletons[value]));
    const other = fields.some((field) => field[0] === skeletons[values[0]][0]);
    const value = exact ?? (other ? (values.includes('short') ? 'short' : 'numeric') : undefined);
    return [name, name === 'fractionalSecondDigits' ? value && +value : value];
  });
  return Object.fromEntries(entries);
}

module.exports = {
  COMPONENTS,
  STYLES,
  componentsOf,
  generatorOf,
  hourCycleOf,
  skeletonPattern,
  stylePattern,
  usualHourCycle,
};
