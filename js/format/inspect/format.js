// util.format, which console.log also uses.
const print = require('native:print');
const { defaults } = require('./defaults.js');

/** @typedef {Record<string, any> | undefined} Options */

/** @param {unknown} value @param {Options} options */
const show = (value, options) => require('./inspect.js').show(value, options);

/** @param {number | bigint} number @param {Options} options */
const numeral = (number, options) => show(number, options && { numericSeparator: options.numericSeparator });

/** Whether `%s` should use an object's own idea of its text. @param {any} object */
function describesItself(object) {
  const { proxyParts } = require('native:reflect');
  const { brandOf } = require('./brands.js');
  let holder = object;
  while (brandOf(holder) === 'Proxy') holder = proxyParts(holder)[0];
  const methods = ['toString', Symbol.toPrimitive].filter((key) => typeof holder?.[key] === 'function');
  if (methods.length === 0) return false;
  const target = holder;
  while (!methods.some((key) => Object.hasOwn(holder, key))) holder = Object.getPrototypeOf(holder);
  const { name } = Object.getOwnPropertyDescriptor(holder, 'constructor')?.value ?? {};
  return (
    holder === target ||
    !/^(?:Object|Array|Date|RegExp|Error|Number|String|Boolean|Symbol|BigInt|TypedArray)$/.test(name)
  );
}

/** @param {(value: any) => number} parse @returns {(value: any, options: Options) => string} */
const numeric = (parse) => (value, options) =>
  numeral(typeof value === 'bigint' ? value : typeof value === 'symbol' ? NaN : parse(value), options);

/** @type {Record<string, (value: any, options: Options) => string>} */
const CONVERSIONS = {
  s(value, options) {
    if (typeof value === 'string') return value;
    if (typeof value === 'number' || typeof value === 'bigint') return numeral(value, options);
    if (typeof value !== 'object' || value === null || describesItself(value)) return String(value);
    return show(value, { ...options, depth: 0, colors: false, compact: 3 });
  },
  d: numeric(Number),
  i: numeric(parseInt),
  f: (value, options) => numeral(typeof value === 'symbol' ? NaN : parseFloat(value), options),
  j(value) {
    try {
      return `${JSON.stringify(value)}`;
    } catch (error) {
      if (error instanceof TypeError && error.message === 'circular reference') return '[Circular]';
      throw error;
    }
  },
  o: (value, options) => show(value, { ...options, showHidden: true, showProxy: true, depth: 4 }),
  O: show,
  c: () => '',
};

/** @param {unknown} value @param {number} letter @param {Options} options */
const convert = (value, letter, options) => (letter ? CONVERSIONS[String.fromCharCode(letter)] : show)(value, options);

/** @param {unknown[]} values @param {Options} [options] */
function formatList(values, options) {
  const bare = !options && !defaults.colors && !defaults.numericSeparator;
  return print.format(values, values.length, bare, convert, options);
}

/** @param {unknown[]} values */
const format = (...values) => formatList(values);

module.exports = { format, formatList };
