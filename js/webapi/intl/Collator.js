// Intl.Collator.
const native = require('native:intl');
const { cached } = require('./cache.js');
const { Options, isObject } = require('./options.js');
const { prefixAmong, requestedLocales, resolveLocale } = require('./resolve.js');
const { defineService, newSlot } = require('./service.js');

/** ICU's strength for each sensitivity. @type {Record<string, string>} */
const STRENGTHS = { base: 'level1', accent: 'level2', case: 'level1', variant: 'level3' };
const SENSITIVITIES = Object.keys(STRENGTHS);

// ICU's numbers for two attributes, and for some of their values.
const [ALTERNATE_HANDLING, CASE_FIRST, SHIFTED, LOWER_FIRST, UPPER_FIRST] = [1, 2, 20, 24, 25];

/** @param {unknown} locales @param {unknown} given @param {string} owner */
function readRequest(locales, given, owner) {
  const requested = requestedLocales(locales);
  const options = new Options(given, owner, true);
  const usage = options.string('usage', ['sort', 'search'], 'sort');
  const co = options.matcher().type('collation');
  const kn = options.boolean('numeric')?.toString();
  const kf = options.string('caseFirst', ['upper', 'lower', 'false']);
  const resolved = resolveLocale(requested, { co: usage === 'sort' ? co : null, kf, kn });
  const sensitivity = options.string('sensitivity', SENSITIVITIES, 'variant');
  return { resolved, usage, sensitivity, ignorePunctuation: options.boolean('ignorePunctuation') };
}

/** @typedef {ReturnType<typeof readRequest>} Request */

const collators = cached((_, /** @type {Request} */ { resolved, usage, sensitivity, ignorePunctuation }) =>
  native.openCollator(
    resolved.idWith({
      co: usage === 'search' ? usage : resolved.types.co,
      ka: ignorePunctuation === undefined ? undefined : ignorePunctuation ? 'shifted' : 'noignore',
      kc: `${sensitivity === 'case'}`,
      kk: 'true',
      ks: STRENGTHS[sensitivity],
    }),
  ),
);

/** @param {Request} request */
const collatorFor = (request) =>
  collators(`${request.resolved.key}${request.usage} ${request.sensitivity} ${request.ignorePunctuation}`, request);

/** A new function of C, so that a sort runs no JavaScript. @param {Request} request */
const comparerFor = (request) => native.comparer(collatorFor(request));

/** What localeCompare() was last given, if all of it was primitive. @type {any} */
let last;

/** For localeCompare(), which a sort calls with the same options each time. @param {unknown} locales @param {any} options */
function comparerWith(locales, options) {
  const { usage, localeMatcher, collation, numeric, caseFirst, sensitivity, ignorePunctuation } = options;
  if (
    last &&
    last.locales === locales &&
    last.usage === usage &&
    last.localeMatcher === localeMatcher &&
    last.collation === collation &&
    last.numeric === numeric &&
    last.caseFirst === caseFirst &&
    last.sensitivity === sensitivity &&
    last.ignorePunctuation === ignorePunctuation
  )
    return last.compare;
  const given = { locales, usage, localeMatcher, collation, numeric, caseFirst, sensitivity, ignorePunctuation };
  const compare = comparerFor(readRequest(locales, given, 'String.prototype.localeCompare'));
  last = Object.values(given).some(isObject) ? undefined : { ...given, compare };
  return compare;
}

const Slot = newSlot('Intl.Collator');

const Collator = defineService({
  name: 'Collator',
  Slot,
  callable: true,
  create: (locales, options) => ({ request: readRequest(locales, options, 'Intl.Collator'), compare: undefined }),
  members: {
    resolvedOptions() {
      const { request } = Slot.of(this, 'resolvedOptions');
      const { resolved, usage, sensitivity } = request;
      const collator = collatorFor(request);
      const first = native.collatorAttribute(collator, CASE_FIRST);
      // Most regions sort as their language does, and then only that is named.
      const base = (!resolved.isDefault && prefixAmong(resolved.base, new Set(native.available(3)))) || resolved.base;
      return {
        locale: resolved.locale.replace(resolved.base, base),
        usage,
        sensitivity,
        ignorePunctuation: native.collatorAttribute(collator, ALTERNATE_HANDLING) === SHIFTED,
        collation: resolved.types.co ?? 'default',
        numeric: resolved.types.kn === '',
        caseFirst: first === UPPER_FIRST ? 'upper' : first === LOWER_FIRST ? 'lower' : 'false',
      };
    },
    get compare() {
      const state = Slot.of(this, 'compare');
      return (state.compare ??= comparerFor(state.request));
    },
  },
});

module.exports = { Collator, comparerWith };
