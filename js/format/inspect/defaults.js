// The default options of inspection, apart from it because console.log of plain text needs no more.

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

module.exports = { defaults };
