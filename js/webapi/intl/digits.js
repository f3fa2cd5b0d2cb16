// The options for notation and rounding, which NumberFormat and PluralRules share, and numbers in the form that ICU takes.
const { integerOf, isObject } = require('./options.js');

/** @typedef {InstanceType<typeof import('./options.js').Options>} Options */

const INCREMENTS = [1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000];
/** @type {Record<string, string>} */
const MODES = {
  ceil: 'ceiling',
  floor: 'floor',
  expand: 'up',
  trunc: 'down',
  halfCeil: 'half-ceiling',
  halfFloor: 'half-floor',
  halfExpand: 'half-up',
  halfTrunc: 'half-down',
  halfEven: 'half-even',
};
const MODE_NAMES = Object.keys(MODES);
const PRIORITIES = ['auto', 'morePrecision', 'lessPrecision'];
const TRAILING_ZEROS = ['auto', 'stripIfInteger'];
const NOTATIONS = ['standard', 'scientific', 'engineering', 'compact'];

/**
 * @param {Options} options @param {number} least @param {number} most the default counts of fraction digits
 * @param {string} notation
 * @returns the options in the two groups that resolvedOptions() shows, and ICU's skeleton for them
 */
function readDigits(options, least, most, notation) {
  const minimumIntegerDigits = options.integer('minimumIntegerDigits', 1, 21) ?? 1;
  const { minimumFractionDigits, maximumFractionDigits, minimumSignificantDigits, maximumSignificantDigits } =
    options.given;
  const roundingIncrement = options.integer('roundingIncrement', 1, 5000) ?? 1;
  if (!INCREMENTS.includes(roundingIncrement)) throw new RangeError('roundingIncrement value is out of range.');
  const roundingMode = options.string('roundingMode', MODE_NAMES, 'halfExpand');
  let roundingPriority = options.string('roundingPriority', PRIORITIES, 'auto');
  const trailingZeroDisplay = options.string('trailingZeroDisplay', TRAILING_ZEROS, 'auto');
  if (roundingIncrement !== 1) most = least;

  const hasSignificant = minimumSignificantDigits !== undefined || maximumSignificantDigits !== undefined;
  const hasFraction = minimumFractionDigits !== undefined || maximumFractionDigits !== undefined;
  const both = roundingPriority !== 'auto';
  let minSignificant, maxSignificant, minFraction, maxFraction;
  if (both || hasSignificant) {
    minSignificant = integerOf('minimumSignificantDigits', minimumSignificantDigits, 1, 21) ?? 1;
    maxSignificant = integerOf('maximumSignificantDigits', maximumSignificantDigits, minSignificant, 21) ?? 21;
  }
  if (both || (!hasSignificant && (hasFraction || notation !== 'compact'))) {
    minFraction = integerOf('minimumFractionDigits', minimumFractionDigits, 0, 100);
    maxFraction = integerOf('maximumFractionDigits', maximumFractionDigits, 0, 100);
    minFraction ??= Math.min(least, maxFraction ?? least);
    maxFraction ??= Math.max(most, minFraction);
    if (minFraction > maxFraction) throw new RangeError('maximumFractionDigits value is out of range.');
  } else if (!hasSignificant) {
    [minFraction, maxFraction, minSignificant, maxSignificant, roundingPriority] = [0, 0, 1, 2, 'morePrecision'];
  }

  const fraction = minFraction === undefined ? '' : `.${'0'.repeat(minFraction).padEnd(maxFraction ?? 0, '#')}`;
  const significant = minSignificant === undefined ? '' : '@'.repeat(minSignificant).padEnd(maxSignificant ?? 0, '#');
  let precision = fraction || significant;
  if (fraction && significant) precision += `/${significant}${roundingPriority === 'morePrecision' ? 'r' : 's'}`;
  if (roundingIncrement !== 1) {
    if (significant) throw new TypeError('RoundingType is not fractionDigits');
    if (minFraction !== maxFraction) throw new RangeError('maximumFractionDigits value is out of range.');
    const digits = `${roundingIncrement}`.padStart(fraction.length, '0');
    const point = digits.length - (fraction.length - 1);
    precision = `precision-increment/${digits.slice(0, point)}${minFraction ? '.' : ''}${digits.slice(point)}`;
  }
  if (trailingZeroDisplay !== 'auto') precision += '/w';
  return {
    counts: {
      minimumIntegerDigits,
      minimumFractionDigits: minFraction,
      maximumFractionDigits: maxFraction,
      minimumSignificantDigits: minSignificant,
      maximumSignificantDigits: maxSignificant,
    },
    rounding: { roundingIncrement, roundingMode, roundingPriority, trailingZeroDisplay },
    skeleton: `${precision} rounding-mode-${MODES[roundingMode]} integer-width/*${'0'.repeat(minimumIntegerDigits)}`,
  };
}

/** @param {string} notation @param {string} compactDisplay */
const notationSkeleton = (notation, compactDisplay) =>
  notation === 'compact' ? `compact-${compactDisplay}` : notation === 'standard' ? '' : notation;

/** A number, or the digits of one that a double cannot hold. @param {any} given @returns {number | string} */
function numericOf(given) {
  if (typeof given === 'number') return given;
  const value = isObject(given) ? primitiveOf(given) : given;
  if (typeof value === 'bigint') return `${value}`;
  const number = +value;
  if (typeof value !== 'string' || !number || !Number.isFinite(number)) return number;
  return /^\s*0[box]/i.test(value) ? `${BigInt(value)}` : value.trim();
}

/** @param {any} object */
function primitiveOf(object) {
  const convert = object[Symbol.toPrimitive];
  if (convert === undefined || convert === null) return ordinaryPrimitive.call(object, 'number');
  const value = Reflect.apply(convert, object, ['number']);
  if (isObject(value)) throw new TypeError('Cannot convert object to primitive value');
  return value;
}

/** This one tries valueOf() and then toString(), on any object. @type {(hint: string) => unknown} */
const ordinaryPrimitive = Date.prototype[Symbol.toPrimitive];

/** Both ends of a range, as decimal text. @param {unknown} from @param {unknown} to @param {(value: any) => number | string} convert */
function rangeOf(from, to, convert) {
  if (from === undefined) throw new TypeError('Invalid start : undefined');
  if (to === undefined) throw new TypeError('Invalid end : undefined');
  return [convert(from), convert(to)].map((value, i) => {
    if (Number.isNaN(value)) throw new RangeError(`Invalid ${i ? 'end' : 'start'} : NaN`);
    return Object.is(value, -0) ? '-0' : `${value}`;
  });
}

/** By ICU's number for a field. */
const PART_TYPES =
  `integer fraction decimal exponentSeparator exponentMinusSign exponentInteger group currency percentSign
literal sign unit compact approximatelySign`.split(/\s/);

/** @param {number} field @param {number | string} value the number that was formatted */
function numberPartType(field, value) {
  const type = PART_TYPES[field];
  if (type === 'sign') return Object.is(value, -0) || `${value}`[0] === '-' ? 'minusSign' : 'plusSign';
  if (type !== 'integer') return type;
  return Number.isNaN(value) ? 'nan' : `${value}`.endsWith('Infinity') ? 'infinity' : type;
}

module.exports = { NOTATIONS, notationSkeleton, numberPartType, numericOf, rangeOf, readDigits };
