// Chooses a locale, and its calendar, digits and so on, from those that a script asks for.
const native = require('native:intl');
const { cached, once } = require('./cache.js');
const { isObject } = require('./options.js');
const { newSlot } = require('./service.js');

const tags = () => require('./tags.js');

/** What an Intl.Locale holds. */
const LocaleSlot = newSlot('Intl.Locale');

/** These need no look at ICU. @param {string} tag */
const isPlainEnglish = (tag) => tag === 'en-US' || tag === 'en';

/** @param {string} text */
const canonical = (text) => (isPlainEnglish(text) ? text : tags().canonicalTag(text));

const defaultLocale = once(() => {
  const name = (native.localeSetting() ?? 'C').replace(/[.@].*/s, '').replaceAll('_', '-');
  if (name === 'C' || name === 'POSIX') return 'en-US';
  return isPlainEnglish(name) || tags().parseBase(name) ? canonical(name) : 'und';
});

/** @param {any} locales @returns {string[]} */
function requestedLocales(locales) {
  if (locales === undefined) return [];
  if (typeof locales === 'string') return [canonical(locales)];
  if (locales === null) throw new TypeError('Cannot convert undefined or null to object');
  const list = LocaleSlot.find(locales) ? [locales] : Object(locales);
  const seen = new Set();
  for (let i = 0, length = Math.trunc(+list.length); i < length; i++) {
    if (!(i in list)) continue;
    const item = list[i];
    if (typeof item !== 'string' && !isObject(item)) throw new TypeError('Language ID should be string or object.');
    seen.add(LocaleSlot.find(item)?.text ?? canonical(`${item}`));
  }
  return [...seen];
}

const availableLocales = once(() => new Set(native.available(0)));

/** The longest start of a tag that is among these IDs, without its extensions. @param {string} tag @param {Set<string>} ids */
function prefixAmong(tag, ids) {
  const subtags = tag.replace(/-.(-.*)?$/, '').split('-');
  while (subtags.length && !ids.has(subtags.join('_'))) subtags.pop();
  return subtags.join('-');
}

const supportedPrefix = cached((tag) => (isPlainEnglish(tag) ? tag : prefixAmong(tag, availableLocales())));

/** The names that tags have for ICU's values of a keyword. @param {string} key @param {string[]} types */
const tagTypes = (key, types) => types.map((type) => native.keywordType(key, type, false));

const calendars = once(() => tagTypes('ca', native.calendarsOf('', false)).sort());

/** @param {string[]} types ICU's */
const collationsAmong = (types) =>
  tagTypes('co', types)
    .filter((type) => type !== 'standard' && type !== 'search')
    .sort();

const HOUR_CYCLES = ['h11', 'h12', 'h23', 'h24'];

/** @type {Record<string, (type: string, base: string) => boolean>} */
const SUPPORTS = {
  ca: (type) => calendars().includes(type),
  co: (type, base) => collationsAmong(native.collationsOf(native.localeId(base))).includes(type),
  hc: (type) => HOUR_CYCLES.includes(type),
  kf: (type) => ['upper', 'lower', 'false'].includes(type),
  kn: (type) => type === '' || type === 'false',
  nu: (type) => native.numberingSystem(`@numbers=${type}`) === type,
};

class Resolved {
  /** @param {string} key for caches, which begins with the tag @param {Record<string, string | null | undefined>} options */
  constructor(key, options) {
    this.key = key;
    const requested = key.slice(0, key.indexOf(' '));
    const base = (this.base = requested ? supportedPrefix(requested) : defaultLocale());
    const keywords = requested.includes('-u-') ? tags().parseOrThrow(requested).keywords : undefined;
    /** What was chosen for each keyword, if anything. @type {Record<string, string | undefined>} */
    this.types = Object.create(null);
    let kept = '';
    for (const [key, given] of Object.entries(options)) {
      const option = given && tags().canonicalType(key, given);
      const [first, second] = [option, keywords?.get(key)].map((type) =>
        typeof type === 'string' && SUPPORTS[key](type, base) ? type : undefined,
      );
      const type = (this.types[key] = option === null ? undefined : (first ?? second));
      if (type !== undefined && type === second) kept += type ? `-${key}-${type}` : `-${key}`;
    }
    this.isDefault = !requested;
    /** As resolvedOptions() shows it. */
    this.locale = kept ? `${base}-u${kept}` : base;
  }

  /** For ICU, with all that was chosen. @param {Record<string, string | undefined>} [more] */
  idWith(more) {
    const chosen = Object.entries({ ...this.types, ...more }).filter(([, type]) => type !== undefined);
    const keywords = chosen.map(([key, type]) => `-${key}-${type || 'true'}`).join('');
    return native.localeId(keywords ? `${this.base}-u${keywords}` : this.base);
  }

  /** @type {string | undefined} */
  #id;

  get id() {
    return (this.#id ??= this.idWith());
  }

  get numberingSystem() {
    return this.types.nu ?? native.numberingSystem(this.id) ?? 'latn';
  }
}

const resolved = cached((key, options) => new Resolved(key, options));

/**
 * @param {string[]} requested
 * @param {Record<string, string | null | undefined>} [options] for the keywords that matter, in the order of the
 *   alphabet. Null sets aside the tag's own.
 */
function resolveLocale(requested, options = {}) {
  let key = `${(requested.length && requested.find((tag) => supportedPrefix(tag))) || ''} `;
  for (const name of Object.keys(options)) key += `${name}=${options[name] === undefined ? '?' : options[name]} `;
  return resolved(key, options);
}

module.exports = {
  HOUR_CYCLES,
  LocaleSlot,
  Resolved,
  calendars,
  collationsAmong,
  defaultLocale,
  prefixAmong,
  requestedLocales,
  resolveLocale,
  supportedPrefix,
  tagTypes,
};
