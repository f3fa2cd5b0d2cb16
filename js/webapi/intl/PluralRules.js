// Intl.PluralRules.
const native = require('native:intl');
const { Formatter } = require('./NumberFormat.js');
const { cached } = require('./cache.js');
const { NOTATIONS, notationSkeleton, rangeOf, readDigits } = require('./digits.js');
const { Options, defined } = require('./options.js');
const { requestedLocales, resolveLocale } = require('./resolve.js');
const { defineService, newSlot } = require('./service.js');

const CATEGORIES = ['zero', 'one', 'two', 'few', 'many', 'other'];

const Slot = newSlot('Intl.PluralRules');

const rules = cached((_, { formatter, type }) => native.openPlurals(formatter.resolved.id, +(type === 'ordinal')));
/** @param {any} state */
const rulesOf = (state) => (state.rules ??= rules(state.formatter.resolved.key + state.type, state));

const PluralRules = defineService({
  name: 'PluralRules',
  Slot,
  create(locales, given) {
    const requested = requestedLocales(locales);
    const options = new Options(given, 'Intl.PluralRules', true).matcher();
    const type = options.string('type', ['cardinal', 'ordinal'], 'cardinal');
    const notation = options.string('notation', NOTATIONS, 'standard');
    const compactDisplay = options.string('compactDisplay', ['short', 'long'], 'short');
    const digits = readDigits(options, 0, 3, notation);
    const skeleton = `${digits.skeleton} ${notationSkeleton(notation, compactDisplay)}`;
    const display = { notation, compactDisplay: notation === 'compact' ? compactDisplay : undefined };
    return { formatter: new Formatter(resolveLocale(requested), skeleton), type, display, digits, rules: undefined };
  },
  members: {
    resolvedOptions() {
      const state = Slot.of(this, 'resolvedOptions');
      const { formatter, type, display, digits } = state;
      const known = native.pluralCategories(rulesOf(state));
      const pluralCategories = CATEGORIES.filter((category) => known.includes(category));
      // Only Portugal has other rules than its language.
      const { base, isDefault } = formatter.resolved;
      return defined({
        locale: isDefault || base === 'pt-PT' ? base : base.split('-')[0],
        type,
        ...display,
        ...digits.counts,
        ...(digits.counts.minimumSignificantDigits && {
          minimumFractionDigits: undefined,
          maximumFractionDigits: undefined,
        }),
        pluralCategories,
        ...digits.rounding,
      });
    },
    /** @param {any} value */
    select(value) {
      const state = Slot.of(this, 'select');
      return native.selectPlural(state.formatter.numbers, +value, rulesOf(state));
    },
    /** @param {unknown} start @param {unknown} end */
    selectRange(start, end) {
      const state = Slot.of(this, 'selectRange');
      const [from, to] = rangeOf(start, end, (value) => +value);
      return native.selectRange(state.formatter.ranges, from, to, rulesOf(state));
    },
  },
});

module.exports = { PluralRules };
