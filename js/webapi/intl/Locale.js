// Intl.Locale.
const native = require('native:intl');
const { Options, isObject } = require('./options.js');
const { HOUR_CYCLES, LocaleSlot: Slot, collationsAmong, tagTypes } = require('./resolve.js');
const { defineService } = require('./service.js');
const tags = require('./tags.js');

const WEEKDAYS = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];

const SUBTAGS = Object.entries({
  language: /^([a-z]{2,3}|[a-z]{5,8})$/i,
  script: /^[a-z]{4}$/i,
  region: /^([a-z]{2}|\d{3})$/i,
  variants: /^([a-z\d]{5,8}|\d[a-z\d]{3})(-([a-z\d]{5,8}|\d[a-z\d]{3}))*$/i,
});

/** @param {import('./tags.js').Tag} tag @param {import('./digits.js').Options} options */
function applyOptions(tag, options) {
  const current = [tag.language, tag.script, tag.region, tag.variants.join('-')];
  const subtags = SUBTAGS.map(([name, form], i) => {
    const value = options.string(name);
    if (value !== undefined && !form.test(value)) throw new RangeError('Incorrect locale information provided');
    return value ?? current[i];
  });
  const { language, script, region, variants } = tags.parseOrThrow(subtags.filter(Boolean).join('-'));
  const ca = options.type('calendar');
  const co = options.type('collation');
  const day = options.string('firstDayOfWeek');
  const keywords = {
    ca,
    co,
    fw:
      day && /^[0-7]$/.test(day)
        ? WEEKDAYS[+day]
        : new Options({ firstDayOfWeek: day }, options.owner).type('firstDayOfWeek'),
    hc: options.string('hourCycle', HOUR_CYCLES),
    kf: options.string('caseFirst', ['upper', 'lower', 'false']),
    kn: options.boolean('numeric')?.toString(),
    nu: options.type('numberingSystem'),
  };
  for (const [key, type] of Object.entries(keywords)) if (type !== undefined) tag.keywords.set(key, type);
  return { ...tag, language, script, region, variants };
}

/** @param {unknown} target @param {string} member @returns {import('./tags.js').Tag} */
const tagOf = (target, member) => Slot.of(target, member).tag;

/** The keyword's own value, or those that are usual. @param {unknown} target @param {string} method @param {string} key @param {(id: string) => string[]} usual */
function preferred(target, method, key, usual) {
  const { tag, text } = Slot.of(target, method);
  return tag.keywords.has(key) ? [tag.keywords.get(key)] : usual(native.localeId(text));
}

/** @param {import('./tags.js').Tag} tag @param {boolean} add @returns {object} */
const withLikely = (tag, add) => Reflect.construct(Locale, [tags.print({ ...tag, ...tags.likely(tag, add) })]);

const KEYWORDS = {
  calendar: 'ca',
  caseFirst: 'kf',
  collation: 'co',
  firstDayOfWeek: 'fw',
  hourCycle: 'hc',
  numberingSystem: 'nu',
};

const members = {
  toString() {
    return Slot.of(this, 'toString').text;
  },
  maximize() {
    return withLikely(tagOf(this, 'maximize'), true);
  },
  minimize() {
    return withLikely(tagOf(this, 'minimize'), false);
  },
  get language() {
    return tagOf(this, 'language').language;
  },
  get script() {
    return tagOf(this, 'script').script;
  },
  get region() {
    return tagOf(this, 'region').region;
  },
  get variants() {
    return tagOf(this, 'variants').variants.join('-') || undefined;
  },
  get baseName() {
    return tags.printBase(tagOf(this, 'baseName'));
  },
  get numeric() {
    return tagOf(this, 'numeric').keywords.get('kn') === '';
  },
  getCalendars() {
    return preferred(this, 'getCalendars', 'ca', (id) => tagTypes('ca', native.calendarsOf(id, true)));
  },
  getCollations() {
    return preferred(this, 'getCollations', 'co', (id) => collationsAmong(native.collationsOf(id)));
  },
  getHourCycles() {
    return preferred(this, 'getHourCycles', 'hc', (id) => [require('./date-patterns.js').usualHourCycle(id)]);
  },
  getNumberingSystems() {
    return preferred(this, 'getNumberingSystems', 'nu', (id) => [native.numberingSystem(id) ?? 'latn']);
  },
  getTextInfo() {
    const id = native.localeId(tags.printBase(tagOf(this, 'getTextInfo')));
    return { direction: native.isRightToLeft(id) ? 'rtl' : 'ltr' };
  },
  getTimeZones() {
    const { region } = tagOf(this, 'getTimeZones');
    return region && require('./zones.js').placeNames(region);
  },
  getWeekInfo() {
    const { tag, text } = Slot.of(this, 'getWeekInfo');
    const [first, weekend] = native.weekOf(native.localeId(text));
    const chosen = WEEKDAYS.lastIndexOf(tag.keywords.get('fw'));
    return {
      firstDay: chosen > 0 ? chosen : first - 1 || 7,
      weekend: [1, 2, 3, 4, 5, 6, 7].filter((day) => weekend & (2 << (day % 7))),
    };
  },
};

for (const [name, key] of Object.entries(KEYWORDS)) {
  const getter = {
    /** @returns {string | undefined} */
    get [name]() {
      return tagOf(this, name).keywords.get(key);
    },
  };
  Object.defineProperties(members, Object.getOwnPropertyDescriptors(getter));
}

const Locale = /** @type {Function} */ (
  defineService({
    name: 'Locale',
    Slot,
    length: 1,
    negotiates: false,
    create(given, options) {
      if (typeof given !== 'string' && !isObject(given))
        throw new TypeError("First argument to Intl.Locale constructor can't be empty or missing");
      const text = Slot.find(given)?.text ?? `${given}`;
      const reader = new Options(options, 'Intl.Locale', true);
      if (!text) throw new RangeError("First argument to Intl.Locale constructor can't be empty or missing");
      const tag = tags.canonicalize(applyOptions(tags.canonicalize(tags.parseOrThrow(text)), reader));
      return { tag, text: tags.print(tag) };
    },
    members,
  })
);

module.exports = { Locale };
