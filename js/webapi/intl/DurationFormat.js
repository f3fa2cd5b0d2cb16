// Intl.DurationFormat, which ECMA-402 builds from NumberFormat and ListFormat.
const native = require('native:intl');
const { listParts } = require('./ListFormat.js');
const { Formatter } = require('./NumberFormat.js');
const { cached } = require('./cache.js');
const { Options, WIDTHS, defined, isObject } = require('./options.js');
const { textOf } = require('./parts.js');
const { requestedLocales, resolveLocale } = require('./resolve.js');
const { defineService, newSlot } = require('./service.js');

const UNITS = 'years months weeks days hours minutes seconds milliseconds microseconds nanoseconds'.split(' ');
const [DAYS, HOURS, MINUTES, SECONDS] = [3, 4, 5, 6];
/** From days on. */
const NANOSECONDS = [86400e9, 3600e9, 60e9, 1e9, 1e6, 1e3, 1].map(BigInt);

/** @param {string} style */
const isDigital = (style) => style === 'numeric' || style === '2-digit';

/** @param {import('./digits.js').Options} options @param {number} index @param {string} base @param {string} previous */
function readUnit(options, index, base, previous) {
  const unit = UNITS[index];
  const isClock = index >= HOURS && index <= SECONDS;
  let style = options.string(unit, [
    ...WIDTHS,
    ...(index >= HOURS ? ['numeric'] : []),
    ...(isClock ? ['2-digit'] : []),
  ]);
  const follows = isDigital(previous) || previous === 'fractional';
  let shown = !!style || (isClock && (base === 'digital' || follows));
  style ??= base === 'digital' ? (index < HOURS ? 'short' : 'numeric') : follows ? 'numeric' : base;
  if (style === 'numeric' && index > SECONDS) [style, shown] = ['fractional', false];
  const display = options.string(`${unit}Display`, ['auto', 'always'], shown ? 'always' : 'auto');
  if (style === 'fractional' && display === 'always') throw new RangeError(`Invalid ${unit}Display : always`);
  if (follows && style !== 'fractional' && (previous === 'fractional' || !isDigital(style)))
    throw new RangeError(`Invalid ${unit} : ${style}`);
  return { style: follows && isClock ? '2-digit' : style, display };
}

/** The amount of each unit. @param {any} duration @returns {number[]} */
function amountsOf(duration) {
  if (typeof duration === 'string')
    throw new RangeError('Intl.DurationFormat takes a duration as an object, and not as a string');
  if (!isObject(duration)) throw new TypeError('invalid_argument');
  const given = new Map();
  for (const unit of UNITS.toSorted()) {
    const value = /** @type {any} */ (duration)[unit];
    if (value === undefined) continue;
    given.set(unit, +value);
    if (!Number.isInteger(given.get(unit))) throw new RangeError(`Invalid ${unit} : ${given.get(unit)}`);
  }
  if (!given.size) throw new TypeError('invalid_argument');
  const amounts = UNITS.map((unit) => given.get(unit) || 0);
  const mixed = amounts.some((amount) => amount < 0) && amounts.some((amount) => amount > 0);
  const sizes = amounts.map(Math.abs);
  if (
    mixed ||
    sizes.slice(0, DAYS).some((size) => size >= 2 ** 32) ||
    nanosecondsFrom(sizes, DAYS) >= 2n ** 53n * 10n ** 9n
  )
    throw new RangeError('Invalid duration');
  return amounts;
}

/** @param {number[]} sizes @param {number} index */
const nanosecondsFrom = (sizes, index) =>
  sizes.slice(index).reduce((sum, size, i) => sum + BigInt(size) * NANOSECONDS[index - DAYS + i], 0n);

const separatorOf = cached((id) => {
  const pattern = native.bestPattern(require('./date-patterns.js').generatorOf(id), 'Hms');
  return /m([:.\u066b])s/.exec(pattern)?.[1] ?? ':';
});

/** @param {any} state @param {unknown} duration */
function durationParts({ resolved, style: base, units, fractionalDigits }, duration) {
  const amounts = amountsOf(duration);
  const sizes = amounts.map(Math.abs);
  let sign = amounts.some((amount) => amount < 0) ? '-' : '';
  const last = units.findLastIndex((/** @type {any} */ unit) => unit.style !== 'fractional');
  /** @param {number} index */
  const isShown = (index) =>
    index <= last &&
    (units[index].display === 'always' || (index === last ? nanosecondsFrom(sizes, index) > 0 : sizes[index] > 0));
  /** @type {import('./parts.js').Part[][]} */
  const items = [];
  let onClock = false;
  for (let index = 0; index <= last; index++) {
    const { style } = units[index];
    if (!isShown(index) && !(index === MINUTES && onClock && isShown(SECONDS))) continue;
    const unit = UNITS[index].slice(0, -1);
    let skeleton = isDigital(style)
      ? `group-off integer-width/*${style === '2-digit' ? '00' : '0'}`
      : `unit/${unit} unit-width-${style === 'long' ? 'full-name' : style}`;
    let digits = `${BigInt(sizes[index])}`;
    if (index === last && index < UNITS.length - 1) {
      digits = `${nanosecondsFrom(sizes, index)}e-${3 * (UNITS.length - 1 - index)}`;
      skeleton += ` rounding-mode-down .${fractionalDigits === undefined ? '#########' : '0'.repeat(fractionalDigits)}`;
    }
    const parts = new Formatter(resolved, skeleton).parts(sign + digits).map((part) => ({ ...part, unit }));
    sign = '';
    if (onClock) items[items.length - 1].push({ type: 'literal', value: separatorOf(resolved.id) }, ...parts);
    else items.push(parts);
    onClock = isDigital(style);
  }
  const list = listParts({ resolved, type: 'unit', style: base === 'digital' ? 'short' : base }, items.map(textOf));
  return list.flatMap((part) => (part.type === 'element' ? (items.shift() ?? []) : part));
}

const Slot = newSlot('Intl.DurationFormat');

const DurationFormat = defineService({
  name: 'DurationFormat',
  Slot,
  create(locales, given) {
    const requested = requestedLocales(locales);
    const options = new Options(given, 'Intl.DurationFormat').matcher();
    const resolved = resolveLocale(requested, { nu: options.type('numberingSystem') });
    const style = options.string('style', [...WIDTHS, 'digital'], 'short');
    let previous = { style: '' };
    const units = UNITS.map((_, index) => (previous = readUnit(options, index, style, previous.style)));
    return { resolved, style, units, fractionalDigits: options.integer('fractionalDigits', 0, 9) };
  },
  members: {
    resolvedOptions() {
      const { resolved, style, units, fractionalDigits } = Slot.of(this, 'resolvedOptions');
      const entries = UNITS.flatMap((unit, i) => [
        [unit, units[i].style.replace('fractional', 'numeric')],
        [`${unit}Display`, units[i].display],
      ]);
      return defined({
        locale: resolved.locale,
        numberingSystem: resolved.numberingSystem,
        style,
        ...Object.fromEntries(entries),
        fractionalDigits,
      });
    },
    /** @param {unknown} duration */
    format(duration) {
      return textOf(durationParts(Slot.of(this, 'format'), duration));
    },
    /** @param {unknown} duration */
    formatToParts(duration) {
      return durationParts(Slot.of(this, 'formatToParts'), duration);
    },
  },
});

module.exports = { DurationFormat };
