// Intl.DisplayNames.
const native = require('native:intl');
const { cached } = require('./cache.js');
const { Options, WIDTHS, defined, isType } = require('./options.js');
const { requestedLocales, resolveLocale } = require('./resolve.js');
const { defineService, newSlot } = require('./service.js');
const { canonicalizeBase, parseBase, printBase } = require('./tags.js');

/** The first four are in the order of native.displayName(). */
const TYPES = ['language', 'region', 'script', 'calendar', 'currency', 'dateTimeField'];
/** ICU's number for each field of a date. */
const FIELDS = new Map(
  Object.entries({
    era: 0,
    year: 1,
    quarter: 2,
    month: 3,
    weekOfYear: 4,
    weekday: 6,
    day: 9,
    dayPeriod: 10,
    hour: 11,
    minute: 12,
    second: 13,
    timeZoneName: 15,
  }),
);

/** Each gives the canonical form of a code, or nothing for a bad one. @type {Record<string, (code: string) => string | false | undefined>} */
const CODES = {
  language(code) {
    const base = parseBase(code);
    return base && printBase(canonicalizeBase(base));
  },
  region: (code) => /^([a-z]{2}|\d{3})$/i.test(code) && code.toUpperCase(),
  script: (code) => /^[a-z]{4}$/i.test(code) && code[0].toUpperCase() + code.slice(1).toLowerCase(),
  calendar: (code) => isType(code) && code.toLowerCase(),
  currency: (code) => /^[a-z]{3}$/i.test(code) && code.toUpperCase(),
  dateTimeField: (code) => FIELDS.has(code) && code,
};

const names = cached((_, { resolved, shown }) =>
  native.openNames(
    resolved.id,
    shown.style === 'long',
    shown.languageDisplay === 'dialect',
    shown.type === 'language' && shown.fallback === 'code',
  ),
);

/** @param {any} state @param {string} code */
function nameOf(state, code) {
  const { resolved, shown } = state;
  const { type, style } = shown;
  if (type === 'currency') return native.currencyName(resolved.id, code);
  if (type === 'dateTimeField') {
    const generator = require('./date-patterns.js').generatorOf(resolved.id);
    return native.fieldName(generator, FIELDS.get(code) ?? 0, WIDTHS.indexOf(style));
  }
  state.names ??= names(resolved.key + Object.values(shown), state);
  const id =
    type === 'language' ? native.localeId(code) : type === 'calendar' ? native.keywordType('ca', code, true) : code;
  return native.displayName(state.names, TYPES.indexOf(type), id);
}

const Slot = newSlot('Intl.DisplayNames');

const DisplayNames = defineService({
  name: 'DisplayNames',
  Slot,
  length: 2,
  create(locales, given) {
    const resolved = resolveLocale(requestedLocales(locales));
    const options = new Options(given, 'Intl.DisplayNames').matcher();
    const style = options.string('style', WIDTHS, 'long');
    const type = options.string('type', TYPES);
    if (!type) throw new TypeError('invalid_argument');
    const fallback = options.string('fallback', ['code', 'none'], 'code');
    const display = options.string('languageDisplay', ['dialect', 'standard'], 'dialect');
    return {
      resolved,
      shown: { style, type, fallback, languageDisplay: type === 'language' ? display : undefined },
      names: undefined,
    };
  },
  members: {
    resolvedOptions() {
      const { resolved, shown } = Slot.of(this, 'resolvedOptions');
      return defined({ locale: resolved.locale, ...shown });
    },
    /** @param {unknown} given */
    of(given) {
      const state = Slot.of(this, 'of');
      const code = CODES[state.shown.type](`${given}`);
      if (!code) throw new RangeError('invalid_argument');
      return nameOf(state, code) || (state.shown.fallback === 'code' ? code : undefined);
    },
  },
});

module.exports = { DisplayNames };
