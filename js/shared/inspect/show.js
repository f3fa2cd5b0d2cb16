// The way into inspection that loads the least: plain data never reaches printer.js.
const { plain } = require('native:print');
const { CUSTOM, outline } = require('./outline.js');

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

/** @type {any} */
const inherited = Array.prototype;

/**
 * @param {unknown} value
 * @param {Record<string, any>} [given]
 * @returns {string}
 */
function show(value, given) {
  const options = given ? { ...defaults, ...given } : defaults;
  const { compact, depth, maxArrayLength, maxStringLength } = options;
  const usual =
    !(options.colors || options.stylize || options.showHidden || options.sorted || options.numericSeparator) &&
    (compact >= 1 ? compact !== true : compact === false) &&
    (maxStringLength === null || maxStringLength >= 10000) &&
    inherited[CUSTOM] === undefined;
  const text =
    usual && plain(value, options.breakLength, compact, maxArrayLength ?? Infinity, depth ?? Infinity, outline);
  return text || new (require('./printer.js').Printer)(options).value(value, 0);
}

module.exports = { CUSTOM, defaults, show };
