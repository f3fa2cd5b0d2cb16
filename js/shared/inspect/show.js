// The way into inspection that loads the least: plain data needs no other module.
const CUSTOM = Symbol.for('nodejs.util.inspect.custom');
const walk = require('native:print').makeShow(CUSTOM, Symbol.toStringTag, Error, new Proxy({}, {}));

/** `util.inspect.defaultOptions`. @type {Record<string, any>} */
const defaults = Object.seal({
  showHidden: false,
  depth: 2,
  colors: false,
  customInspect: true,
  showProxy: false,
  maxArrayLength: 100,
  maxStringLength: 10000,
  breakLength: 80,
  compact: 3,
  sorted: false,
  getters: false,
  numericSeparator: false,
});

/**
 * @param {unknown} value
 * @param {Record<string, any>} [given]
 * @returns {string}
 */
function show(value, given) {
  const options = given ? { ...defaults, ...given } : defaults;
  return walk(value, options, options.colors ? require('./colors.js').stylizeWithColor : options.stylize || undefined);
}

module.exports = { CUSTOM, defaults, show };
