// Intl.RelativeTimeFormat.
const native = require('native:intl');
const { cached } = require('./cache.js');
const { numberPartType } = require('./digits.js');
const { Options, WIDTHS } = require('./options.js');
const { partsOf } = require('./parts.js');
const { requestedLocales, resolveLocale } = require('./resolve.js');
const { defineService, newSlot } = require('./service.js');

/** In ICU's order. */
const UNITS = ['year', 'quarter', 'month', 'week', 'day', 'hour', 'minute', 'second'];
const NUMBER_CATEGORY = 2;

const Slot = newSlot('Intl.RelativeTimeFormat');

const formatters = cached((_, { resolved, style }) => native.openRelative(resolved.id, WIDTHS.indexOf(style)));

/** @param {unknown} target @param {string} method @param {any} amount @param {unknown} named */
function format(target, method, amount, named) {
  const state = Slot.of(target, method);
  const value = +amount;
  const name = `${named}`;
  const unit = name.endsWith('s') ? name.slice(0, -1) : name;
  const where = `Intl.RelativeTimeFormat.prototype.${method}`;
  if (!Number.isFinite(value)) throw new RangeError(`Value need to be finite number for ${where}()`);
  if (!UNITS.includes(unit)) throw new RangeError(`Invalid unit argument for ${where}() '${name}'`);
  const formatter = (state.formatter ??= formatters(state.resolved.key + state.style, state));
  const result = native.formatRelative(
    formatter,
    value,
    UNITS.indexOf(unit),
    state.numeric === 'always',
    method !== 'format',
  );
  if (typeof result === 'string') return result;
  const numbers = result.filter((_, at) => !at || result[at - ((at - 1) % 4)] === NUMBER_CATEGORY);
  const parts = partsOf(/** @type {typeof result} */ (numbers), (field) => numberPartType(field, value));
  return parts.map((part) => (part.type === 'literal' ? part : { ...part, unit }));
}

const RelativeTimeFormat = defineService({
  name: 'RelativeTimeFormat',
  Slot,
  create(locales, given) {
    const requested = requestedLocales(locales);
    const options = new Options(given, 'Intl.RelativeTimeFormat', true).matcher();
    return {
      resolved: resolveLocale(requested, { nu: options.type('numberingSystem') }),
      style: options.string('style', WIDTHS, 'long'),
      numeric: options.string('numeric', ['always', 'auto'], 'always'),
      formatter: undefined,
    };
  },
  members: {
    resolvedOptions() {
      const { resolved, style, numeric } = Slot.of(this, 'resolvedOptions');
      return { locale: resolved.locale, style, numeric, numberingSystem: resolved.numberingSystem };
    },
    /** @param {unknown} value @param {unknown} unit */
    format(value, unit) {
      return format(this, 'format', value, unit);
    },
    /** @param {unknown} value @param {unknown} unit */
    formatToParts(value, unit) {
      return format(this, 'formatToParts', value, unit);
    },
  },
});

module.exports = { RelativeTimeFormat };
