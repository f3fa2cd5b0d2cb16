// Numbers, times and states as people read them. Intl is left out, because starting it delays the first view.
/* exported duration, relative, dateTime, count, plural, link */

/** @type {[number, string][]} */
const UNITS = [
  [86_400_000, 'd'],
  [3_600_000, 'h'],
  [60_000, 'min'],
  [1000, 's'],
  [1, 'ms'],
];

/** @param {number} milliseconds */
function duration(milliseconds) {
  const [size, unit] = UNITS.find(([least]) => milliseconds >= least) ?? [1, 'ms'];
  const amount = milliseconds / size;
  return `${Number(amount.toFixed(amount < 10 ? 1 : 0))} ${unit}`;
}

/** Both are by the daemon's clock, which may not be the browser's. @param {number} time @param {number} now */
function relative(time, now) {
  const seconds = Math.round(Math.abs(time - now) / 1000);
  if (!seconds) return time > now ? 'now' : 'just now';
  return time > now ? `in ${duration(seconds * 1000)}` : `${duration(seconds * 1000)} ago`;
}

/** Such as 2027-01-02 19:30:05, in the browser's time zone. @param {number} time */
function dateTime(time) {
  const local = new Date(time - new Date(time).getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 19).replace('T', ' ');
}

/** @param {number} number */
const count = (number) => String(number).replace(/\B(?=(\d{3})+$)/g, ',');

/** @param {number} number @param {string} noun */
const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;

/** The address of a view. @param {Record<string, string | number>} place */
const link = (place) =>
  `#${new URLSearchParams(Object.entries(place).flatMap(([key, value]) => (value ? [[key, String(value)]] : [])))}`;
