// util.inspect.
const { defineLazily } = require('../../host/lazy.js');
const { defaults } = require('./defaults.js');
const { CUSTOM, Printer } = require('./printer.js');

/**
 * inspect(), without its old form of arguments.
 * @param {unknown} value
 * @param {Record<string, any>} [options]
 * @returns {string}
 */
const show = (value, options) => new Printer(options ? { ...defaults, ...options } : defaults, inspect).value(value, 0);

/**
 * @param {unknown} value
 * @param {any} [options] Or, in the old form, `showHidden` and then `depth` and `colors`.
 * @param {unknown[]} old
 * @returns {string}
 */
function inspect(value, options, ...old) {
  if (typeof options !== 'boolean' && old.length === 0) return show(value, options);
  const [depth = defaults.depth, colors = defaults.colors] = old;
  return show(value, { depth, colors, ...(typeof options === 'boolean' ? { showHidden: options } : options) });
}

inspect.custom = CUSTOM;
Object.defineProperty(inspect, 'defaultOptions', {
  get: () => defaults,
  set(options) {
    require('../validate.js').validateObject(options, 'options');
    Object.assign(defaults, options);
  },
});
defineLazily(
  inspect,
  { colors: () => require('./colors.js').colors, styles: () => require('./colors.js').styles },
  true,
);

/**
 * For the `inspect.custom` method of a class whose state is private: its name and these properties.
 * @param {any} object
 * @param {string[]} keys
 * @param {number | null} depth
 * @param {object} options
 */
function inspectAs(object, keys, depth, options) {
  const { name } = object.constructor;
  if (depth !== null && depth < 0) return `[${name}]`;
  return `${name} ${show(Object.fromEntries(keys.map((key) => [key, object[key]])), { ...options, depth })}`;
}

module.exports = { inspect, inspectAs, show };
