// Intl.DateTimeFormat.
const native = require('native:intl');
const { cached } = require('./cache.js');
const patterns = require('./date-patterns.js');
const { Options, defined } = require('./options.js');
const { hasSpans, partsOf, textOf } = require('./parts.js');
const { HOUR_CYCLES, requestedLocales, resolveLocale, tagTypes } = require('./resolve.js');
const { defineService, newSlot, unchained } = require('./service.js');
const { defaultZone, fixedId, namedZone } = require('./zones.js');

const MAX_TIME = 8.64e15;
const HALF_A_YEAR = 182 * 86400e3;

/** By ICU's number for a field. */
const PART_TYPES = `era year month day hour hour minute second fractionalSecond weekday - - - - dayPeriod hour hour
timeZoneName - weekday year - - timeZoneName timeZoneName weekday month - - timeZoneName yearName timeZoneName
timeZoneName timeZoneName relatedYear dayPeriod dayPeriod`.split(/\s/);

/** @param {number} field */
const typeOf = (field) => PART_TYPES[field]?.replace('-', 'unknown');
/** @param {import('./parts.js').Part} part */
const isZoneName = (part) => part.type === 'timeZoneName';

/**
 * @typedef {object} Request
 * @property {InstanceType<typeof import('./resolve.js').Resolved>} resolved
 * @property {boolean | undefined} hour12
 * @property {import('./zones.js').Zone | undefined} zone
 * @property {string | undefined} setting the variable TZ, where no zone was given
 * @property {string} skeleton
 * @property {string | undefined} dateStyle
 * @property {string | undefined} timeStyle
 */

/** Opens ICU's formatters for one request, which any number of objects may share. */
class Formatter {
  /** @param {Request} request */
  constructor(request) {
    const { resolved, hour12, skeleton, dateStyle, timeStyle } = (this.request = request);
    const id = resolved.idWith({ hc: undefined });
    const twelve = /^ja\b/.test(resolved.base) ? 'h11' : 'h12';
    const cycle = hour12 === undefined ? (resolved.types.hc ?? patterns.usualHourCycle(id)) : hour12 ? twelve : 'h23';
    this.pattern = skeleton
      ? patterns.skeletonPattern(id, skeleton, cycle)
      : patterns.stylePattern(id, dateStyle, timeStyle, cycle);
    this.hourCycle = skeleton.includes('j') || timeStyle ? cycle : undefined;
    this.zone = request.zone ?? defaultZone(request.setting);
    this.datesIn = cached((zone) => native.openDates(id, this.pattern, zone));
    this.dates = this.datesIn(this.zone.id);
    const { pattern, hourCycle } = this;
    this.intervalsIn = cached((zone) =>
      native.openIntervals(resolved.idWith({ hc: hourCycle }), native.skeletonOf(pattern), zone),
    );
  }

  /** The system's offset at this time, if ICU has another. @param {number} time */
  correction(time) {
    const offset = this.zone.offsetAt?.(time);
    return offset === undefined || offset === native.calendarOffset(this.dates, time) ? undefined : offset;
  }

  /** @param {number} time */
  format(time) {
    return this.correction(time) === undefined ? native.formatDate(this.dates, time, false) : textOf(this.parts(time));
  }

  /** @param {number} time */
  parts(time) {
    const offset = this.correction(time);
    const dates = offset === undefined ? this.dates : this.datesIn(fixedId(offset));
    return this.named(partsOf(native.formatDate(dates, time, true), typeOf), time, offset);
  }

  /**
   * A zone that has given up summer time keeps the name of its winter. Any other that ICU is wrong about shows its offset.
   * @param {import('./parts.js').Part[]} parts @param {number} time @param {number | undefined} offset
   */
  named(parts, time, offset) {
    const winter = time > 0 ? time - HALF_A_YEAR : time + HALF_A_YEAR;
    if (offset === undefined || !parts.some(isZoneName)) return parts;
    if (native.calendarOffset(this.dates, winter) !== offset || native.calendarOffset(this.dates, time) < offset)
      return parts;
    const name = textOf(partsOf(native.formatDate(this.dates, winter, true), typeOf).filter(isZoneName));
    return parts.map((part) => (isZoneName(part) ? { ...part, value: name } : part));
  }

  /** @param {number} from @param {number} to */
  rangeParts(from, to) {
    const { id, offsetAt } = this.zone;
    const wrong = offsetAt && (this.correction(from) ?? this.correction(to)) !== undefined;
    // ICU takes one zone for both ends, so the second is moved to show the right time.
    const offset = wrong ? offsetAt(from) : undefined;
    const zone = offset === undefined ? id : fixedId(offset);
    const end = wrong ? to + (offsetAt(to) - offsetAt(from)) * 1000 : to;
    const fields = native.formatInterval(this.intervalsIn(zone), this.datesIn(zone), from, end);
    if (!hasSpans(fields)) return this.parts(from).map((part) => ({ ...part, source: 'shared' }));
    const parts = this.named(partsOf(fields, typeOf, true), from, offset);
    if (end === to || !parts.some(isZoneName)) return parts;
    const value = textOf(this.parts(to).filter(isZoneName));
    return parts.map((part) => (isZoneName(part) && part.source === 'endRange' ? { ...part, value } : part));
  }

  resolvedOptions() {
    const { resolved, dateStyle, timeStyle, skeleton } = this.request;
    const { hourCycle } = this;
    return defined({
      locale: resolved.locale,
      calendar: resolved.types.ca ?? tagTypes('ca', native.calendarsOf(resolved.id, true))[0],
      numberingSystem: resolved.numberingSystem,
      timeZone: this.zone.name,
      hourCycle,
      hour12: hourCycle && hourCycle < 'h23',
      ...(skeleton ? patterns.componentsOf(this.pattern) : { dateStyle, timeStyle }),
    });
  }
}

const formatters = cached((_, request) => new Formatter(request));

/** @param {Request} request */
function formatterFor(request) {
  const { resolved, hour12, zone, setting, skeleton, dateStyle, timeStyle } = request;
  const place = zone ? `${zone.name} ${zone.alias}` : `TZ ${typeof setting} ${setting}`;
  return formatters(`${resolved.key} ${hour12} ${skeleton} ${dateStyle} ${timeStyle} ${place}`, request);
}

/**
 * @param {unknown} locales @param {unknown} given @param {string} owner
 * @param {'any' | 'date' | 'time'} required which fields must be there, lest `defaults` be added
 * @param {string} defaults a skeleton
 * @returns {Request}
 */
function readRequest(locales, given, owner, required, defaults) {
  const requested = requestedLocales(locales);
  const options = new Options(given, owner, true).matcher();
  const ca = options.type('calendar');
  const nu = options.type('numberingSystem');
  const hour12 = options.boolean('hour12');
  const hourCycle = options.string('hourCycle', HOUR_CYCLES);
  const resolved = resolveLocale(requested, { ca, hc: hour12 === undefined ? hourCycle : null, nu });
  const zoneName = options.string('timeZone');
  const zone = zoneName === undefined ? undefined : namedZone(zoneName);
  let skeleton = '';
  let explicit;
  for (let i = 0; i < patterns.COMPONENTS.length; i++) {
    const { name, skeletons, values } = patterns.COMPONENTS[i];
    const value = name === 'fractionalSecondDigits' ? options.integer(name, 1, 3) : options.string(name, values);
    if (value === undefined) continue;
    skeleton += skeletons[value];
    explicit ??= name;
  }
  options.string('formatMatcher', ['basic', 'best fit']);
  const dateStyle = options.string('dateStyle', patterns.STYLES);
  const timeStyle = options.string('timeStyle', patterns.STYLES);
  if (dateStyle || timeStyle) {
    if (explicit) throw new TypeError(`Invalid option : option`);
    if (required === 'date' && timeStyle) throw new TypeError('Invalid option : timeStyle');
    if (required === 'time' && dateStyle) throw new TypeError('Invalid option : dateStyle');
  } else if (!REQUIRED[required].test(skeleton)) {
    skeleton += defaults;
  }
  return { resolved, hour12, zone, setting: zone ? undefined : native.zoneSetting(), skeleton, dateStyle, timeStyle };
}

const REQUIRED = { date: /[EyMd]/, time: /[BjmsS]/, any: /[EyMdBjmsS]/ };

/** @param {any} value */
function timeOf(value) {
  const time = value === undefined ? native.now() : +value;
  if (!(Math.abs(time) <= MAX_TIME)) throw new RangeError('Invalid time value');
  return Math.trunc(time);
}

const Slot = newSlot('Intl.DateTimeFormat');

/** @param {{request: Request, formatter?: Formatter}} state */
const opened = (state) => (state.formatter ??= formatterFor(state.request));

/** @param {unknown} target @param {string} method @param {any} from @param {any} to */
function rangeParts(target, method, from, to) {
  const state = Slot.of(target, method);
  if (from === undefined) throw new TypeError('Invalid startDate : undefined');
  if (to === undefined) throw new TypeError('Invalid endDate : undefined');
  const [start, end] = [+from, +to];
  return opened(state).rangeParts(timeOf(start), timeOf(end));
}

/** @param {Request} request */
function boundFormat(request) {
  const state = { request };
  return (/** @type {unknown} */ date) => opened(state).format(timeOf(date));
}

const DateTimeFormat = /** @type {Function} */ (
  defineService({
    name: 'DateTimeFormat',
    Slot,
    callable: true,
    chains: true,
    create: (locales, options) => ({ request: readRequest(locales, options, 'Intl.DateTimeFormat', 'any', 'yMd') }),
    members: {
      /** @returns {object} */
      resolvedOptions() {
        return opened(Slot.of(unchained(this, DateTimeFormat), 'resolvedOptions')).resolvedOptions();
      },
      /** @param {unknown} date */
      formatToParts(date) {
        return opened(Slot.of(this, 'formatToParts')).parts(timeOf(date));
      },
      /** @returns {Function} */
      get format() {
        const state = Slot.find(this) ?? Slot.of(unchained(this, DateTimeFormat), 'format');
        return (state.format ??= boundFormat(state.request));
      },
      /** @param {unknown} from @param {unknown} to */
      formatRange(from, to) {
        return textOf(rangeParts(this, 'formatRange', from, to)).replace(/\u202f/g, ' ');
      },
      /** @param {unknown} from @param {unknown} to */
      formatRangeToParts(from, to) {
        return rangeParts(this, 'formatRangeToParts', from, to);
      },
    },
  })
);

module.exports = { DateTimeFormat, formatterFor, readRequest };
