// Intl.NumberFormat.
const native = require('native:intl');
const { cached } = require('./cache.js');
const { NOTATIONS, notationSkeleton, numberPartType, numericOf, rangeOf, readDigits } = require('./digits.js');
const { Options, WIDTHS, defined } = require('./options.js');
const { partsOf } = require('./parts.js');
const { requestedLocales, resolveLocale } = require('./resolve.js');
const { defineService, newSlot, unchained } = require('./service.js');

const UNITS =
  `acre bit byte celsius centimeter day degree fahrenheit fluid-ounce foot gallon gigabit gigabyte gram hectare
hour inch kilobit kilobyte kilogram kilometer liter megabit megabyte meter microsecond mile mile-scandinavian milliliter
millimeter millisecond minute month nanosecond ounce percent petabyte pound second stone terabit terabyte week yard
year`.split(/\s/);

/** ICU's words for our options. @type {Record<string, string>} */
const UNIT_WIDTHS = {
  code: 'iso-code',
  symbol: 'short',
  narrowSymbol: 'narrow',
  name: 'full-name',
  short: 'short',
  narrow: 'narrow',
  long: 'full-name',
};
/** @type {Record<string, string>} */
const SIGNS = { auto: 'auto', never: 'never', always: 'always', exceptZero: 'except-zero', negative: 'negative' };
/** @type {Record<string, string>} */
const GROUPS = { min2: 'min2', auto: 'auto', always: 'on-aligned', false: 'off' };

const STYLES = ['decimal', 'percent', 'currency', 'unit'];
const CURRENCY_DISPLAYS = ['code', 'symbol', 'narrowSymbol', 'name'];
const SIGN_DISPLAYS = Object.keys(SIGNS);

const currencyDigits = cached((code) => native.currencyDigits(code));

/** @param {import('./digits.js').Options} options @returns {[shown: Record<string, string>, skeleton: string]} */
function readStyle(options) {
  const style = options.string('style', STYLES, 'decimal');
  const code = options.string('currency');
  if (code === undefined && style === 'currency') throw new TypeError('Currency code is required with currency style.');
  if (code !== undefined && !/^[a-z]{3}$/i.test(code)) throw new RangeError(`Invalid currency code : ${code}`);
  const currencyDisplay = options.string('currencyDisplay', CURRENCY_DISPLAYS, 'symbol');
  const currencySign = options.string('currencySign', ['standard', 'accounting'], 'standard');
  const unit = options.string('unit');
  if (unit === undefined && style === 'unit') throw new TypeError('Unit is required with unit style.');
  if (unit?.split('-per-').some((part, i) => i > 1 || !UNITS.includes(part)))
    throw new RangeError(`Invalid unit argument for ${options.owner}() '${unit}'`);
  const unitDisplay = options.string('unitDisplay', WIDTHS, 'short');
  if (code && style === 'currency') {
    const currency = code.toUpperCase();
    return [
      { style, currency, currencyDisplay, currencySign },
      `currency/${currency} unit-width-${UNIT_WIDTHS[currencyDisplay]}`,
    ];
  }
  if (unit && style === 'unit')
    return [{ style, unit, unitDisplay }, `unit/${unit} unit-width-${UNIT_WIDTHS[unitDisplay]}`];
  return [{ style }, style === 'percent' ? 'percent scale/100' : ''];
}

/** @param {import('./digits.js').Options} options @param {string} fallback */
function readGrouping(options, fallback) {
  const value = options.given.useGrouping;
  if (value === undefined) return fallback;
  if (value === true || !value) return value ? 'always' : false;
  const text = `${value}`;
  return text === 'true' || text === 'false'
    ? fallback
    : options.among('useGrouping', text, ['min2', 'auto', 'always']);
}

const numbers = cached((_, { resolved, skeleton }) => native.openNumbers(resolved.id, skeleton));
const ranges = cached((_, { resolved, skeleton }) => native.openRanges(resolved.id, skeleton));

/** ICU's formatters for a locale and a skeleton, each opened on first use. */
class Formatter {
  /** @type {import('native:intl').Handle | undefined} */
  #numbers;

  /** @param {InstanceType<typeof import('./resolve.js').Resolved>} resolved @param {string} skeleton */
  constructor(resolved, skeleton) {
    this.resolved = resolved;
    this.skeleton = skeleton;
  }

  get numbers() {
    return (this.#numbers ??= numbers(this.resolved.key + this.skeleton, this));
  }

  get ranges() {
    return ranges(this.resolved.key + this.skeleton, this);
  }

  /** @param {number | string} value */
  parts(value) {
    return partsOf(native.formatNumber(this.numbers, value, true), (field) => this.#typeOf(field, value));
  }

  /** @param {string} from @param {string} to */
  rangeParts(from, to) {
    const fields = native.formatRange(this.ranges, from, to, true);
    return partsOf(fields, (field, source) => this.#typeOf(field, source === 'endRange' ? to : from), true);
  }

  /** @param {number} field @param {number | string} value */
  #typeOf(field, value) {
    const type = numberPartType(field, value);
    return type === 'percentSign' && this.skeleton.startsWith('unit/') ? 'unit' : type;
  }
}

/** @param {unknown} locales @param {unknown} given @param {string} owner */
function readFormat(locales, given, owner) {
  const requested = requestedLocales(locales);
  const options = new Options(given, owner, true).matcher();
  const resolved = resolveLocale(requested, { nu: options.type('numberingSystem') });
  const { 0: style, 1: unit } = readStyle(options);
  const notation = options.string('notation', NOTATIONS, 'standard');
  const places = style.currency && notation === 'standard' ? currencyDigits(style.currency) : undefined;
  const digits = readDigits(options, places ?? 0, places ?? (style.style === 'percent' ? 0 : 3), notation);
  const compactDisplay = options.string('compactDisplay', ['short', 'long'], 'short');
  const useGrouping = readGrouping(options, notation === 'compact' ? 'min2' : 'auto');
  const signDisplay = options.string('signDisplay', SIGN_DISPLAYS, 'auto');
  let sign = SIGNS[signDisplay];
  if (style.currencySign === 'accounting' && sign !== 'never')
    sign = sign === 'auto' ? 'accounting' : `accounting-${sign}`;
  const skeleton = `${unit} ${digits.skeleton} ${notationSkeleton(notation, compactDisplay)} group-${GROUPS[`${useGrouping}`]} sign-${sign}`;
  const display = {
    useGrouping,
    notation,
    compactDisplay: notation === 'compact' ? compactDisplay : undefined,
    signDisplay,
  };
  return { formatter: new Formatter(resolved, skeleton), style, digits, display };
}

const Slot = newSlot('Intl.NumberFormat');

/** @param {Formatter} formatter */
const boundFormat = (formatter) => (/** @type {unknown} */ value) =>
  native.formatNumber(formatter.numbers, numericOf(value), false);

const NumberFormat = /** @type {Function} */ (
  defineService({
    name: 'NumberFormat',
    Slot,
    callable: true,
    chains: true,
    create: (locales, options) => readFormat(locales, options, 'Intl.NumberFormat'),
    members: {
      /** @returns {object} */
      resolvedOptions() {
        const { formatter, style, digits, display } = Slot.of(unchained(this, NumberFormat), 'resolvedOptions');
        const { locale, numberingSystem } = formatter.resolved;
        return defined({ locale, numberingSystem, ...style, ...digits.counts, ...display, ...digits.rounding });
      },
      /** @param {unknown} value */
      formatToParts(value) {
        return Slot.of(this, 'formatToParts').formatter.parts(numericOf(value));
      },
      /** @returns {Function} */
      get format() {
        const state = Slot.find(this) ?? Slot.of(unchained(this, NumberFormat), 'format');
        return (state.format ??= boundFormat(state.formatter));
      },
      /** @param {unknown} start @param {unknown} end */
      formatRange(start, end) {
        const { formatter } = Slot.of(this, 'formatRange');
        const [from, to] = rangeOf(start, end, numericOf);
        return native.formatRange(formatter.ranges, from, to, false);
      },
      /** @param {unknown} start @param {unknown} end */
      formatRangeToParts(start, end) {
        return Slot.of(this, 'formatRangeToParts').formatter.rangeParts(...rangeOf(start, end, numericOf));
      },
    },
  })
);

module.exports = { Formatter, NumberFormat, UNITS, readFormat };
