// Intl.supportedValuesOf().
const native = require('native:intl');
const { calendars, collationsAmong } = require('./resolve.js');

/** @type {Record<string, () => string[]>} */
const LISTS = {
  calendar: calendars,
  collation: () => collationsAmong(native.available(1)),
  currency: () => native.available(2).filter((code) => native.currencyName('en', code)),
  numberingSystem: () => native.available(4).filter((name) => native.numberingSystem(`@numbers=${name}`)),
  timeZone: () => require('./zones.js').placeNames(),
  unit: () => require('./NumberFormat.js').UNITS,
};

/** @param {unknown} given */
function supportedValuesOf(given) {
  const key = `${given}`;
  if (!Object.hasOwn(LISTS, key)) throw new RangeError(`Invalid key : ${key}`);
  return [...new Set(LISTS[key]())].sort();
}

module.exports = { supportedValuesOf };
