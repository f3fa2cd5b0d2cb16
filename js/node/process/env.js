// process.env: this thread's copy of the environment, which holds only strings.
const native = require('native:process');

/** @type {Record<string, string>} */
const variables = {};
for (const entry of native.environment()) {
  const equals = entry.indexOf('=');
  if (equals > 0) variables[entry.slice(0, equals)] = entry.slice(equals + 1);
}

/** @param {string | symbol} key @param {unknown} given */
function assign(key, given) {
  const [name, value] = [`${/** @type {string} */ (key)}`, `${given}`];
  if (name === 'TZ') native.setTimeZone(value);
  if (name) Object.defineProperty(variables, name, { value, writable: true, enumerable: true, configurable: true });
  return true;
}

const env = new Proxy(variables, {
  set: (_, name, value) => assign(name, value),
  defineProperty(_, name, { value, writable, enumerable, configurable }) {
    if (writable && enumerable && configurable) return assign(name, value);
    const message = "'process.env' only accepts a configurable, writable, and enumerable data descriptor";
    throw require('../../shared/errors.js').codedError(TypeError, 'ERR_INVALID_OBJECT_DEFINE_PROPERTY', message);
  },
  deleteProperty(_, name) {
    if (name === 'TZ') native.setTimeZone();
    return Reflect.deleteProperty(variables, name);
  },
});

module.exports = { env };
