// Time zones. ICU gives their names, but its rules are as old as its release, so offsets come from the system.
const native = require('native:intl');
const { cached, once } = require('./cache.js');

/**
 * @typedef {object} Zone
 * @property {string | undefined} name as resolvedOptions() shows it
 * @property {string} id for ICU
 * @property {string} [alias] the name of the system's file, which may have a history of its own
 * @property {((time: number) => number) | undefined} offsetAt in seconds, unless ICU is all that there is to ask
 */

/** @param {number} seconds such as 3600 for "+01:00" */
function offsetText(seconds) {
  const size = Math.abs(seconds);
  const fields = [size / 3600, (size / 60) % 60, ...(size % 60 ? [size % 60] : [])];
  return (seconds < 0 ? '-' : '+') + fields.map((field) => `${Math.floor(field)}`.padStart(2, '0')).join(':');
}

/** ICU's name for a zone that always has this offset. @param {number} seconds */
const fixedId = (seconds) => `GMT${offsetText(seconds)}`;

/** The system's zones for places, some of which may be newer than ICU. */
const systemPlaces = once(() =>
  [...native.zoneTable().matchAll(/^(\w\w)\t\S+\t(\S+)/gm)].map(([, region, name]) => ({ region, name })),
);

/** @param {string} [region] */
function placeNames(region = '') {
  const newer = systemPlaces().filter(
    (place) => (!region || place.region === region) && !native.canonicalZone(place.name),
  );
  return [...native.zones(2, region), ...newer.map((place) => place.name)].sort();
}

const spellings = once(
  () => new Map([...native.zones(0, ''), ...placeNames()].map((name) => [name.toLowerCase(), name])),
);

/** A system may have a zone only under its newer name. @param {string} name @param {string | undefined} id */
function openRules(name, id) {
  const rules = native.openZone(name);
  if (rules || !id) return rules;
  const place = systemPlaces().find((other) => native.canonicalZone(other.name) === id);
  return native.openZone(place?.name ?? id);
}

/** @param {string} given @returns {Zone | undefined} */
function findZone(given) {
  const [, sign, hours, minutes = 0] = /^([+-])([01]\d|2[0-3])(?::?([0-5]\d))?$/.exec(given) ?? [];
  if (sign) {
    const seconds = (+hours * 60 + +minutes) * (sign === '-' ? -60 : 60);
    return { name: offsetText(seconds), id: fixedId(seconds), offsetAt: undefined };
  }
  if (!/^[\w/+-]+$/.test(given)) return undefined;
  const name = native.canonicalZone(given) ? given : spellings().get(given.toLowerCase());
  if (!name) return undefined;
  const id = native.canonicalZone(name);
  if (id === 'Etc/Unknown') return undefined;
  if (id === 'Etc/UTC' || id === 'Etc/GMT' || id === 'GMT') return { name: 'UTC', id: 'UTC', offsetAt: undefined };
  const rules = openRules(name, id);
  return {
    name: id ?? name,
    id: id ?? fixedId(0),
    alias: name,
    offsetAt: rules && ((time) => native.zoneOffset(rules, time)),
  };
}

const namedZone = cached((name) => {
  const zone = findZone(name);
  if (!zone) throw new RangeError(`Invalid time zone specified: ${name}`);
  return zone;
});

const zoneOfSetting = cached((_, /** @type {string | undefined} */ setting) => {
  const name = (setting ?? native.hostZone()).replace(/^:?(.*\/zoneinfo\/)?(posix\/)?/, '');
  const zone = findZone(name);
  // The C library knows only the names of files, and rules such as "CET-1CEST". Date follows it, and so do we.
  if (zone && (native.openZone(name) || (zone.name === 'UTC' && !native.localOffset(0)))) return zone;
  return { name: undefined, id: fixedId(0), offsetAt: native.localOffset };
});

/** @param {string | undefined} setting the variable TZ @returns {Zone} */
const defaultZone = (setting) => zoneOfSetting(setting ?? '\0', setting);

module.exports = { defaultZone, fixedId, namedZone, placeNames };
