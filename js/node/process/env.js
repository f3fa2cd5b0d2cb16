// process.env: this thread's copy of the environment, which holds only strings.
const native = require('native:process');

/** @type {Record<string, string>} */
const variables = {};
for (const entry of native.environment()) {
  const equals = entry.indexOf('=');
  if (equals > 0) variables[entry.slice(0, equals)] = entry.slice(equals + 1);
}
// These describe the channel to our parent, which our own children do not have.
delete variables.NODE_CHANNEL_FD;
delete variables.NODE_UNIQUE_ID;
delete variables.NODE_CHANNEL_SERIALIZATION_MODE;

/** A worker's copy is its own, and local time is the whole process's. @param {string | symbol} name */
const setsZone = (name) => name === 'TZ' && !require('native:threads').id;

/** @param {string | symbol} key @param {unknown} given */
function assign(key, given) {
  const [name, value] = [`${/** @type {string} */ (key)}`, `${given}`];
  if (setsZone(name)) native.setTimeZone(value);
  if (name) Object.defineProperty(variables, name, { value, writable: true, enumerable: true, configurable: true });
  return true;
}

const env = new Proxy(variables, {
  set: (_, name, value) => assign(name, value),
  defineProperty(_, name, { value, writable, enumerable, configurable }) {
    if (writable && enumerable && configurable) return assign(name, value);
    const message = "'process.env' only accepts a configurable, writable, and enumerable data descriptor";
    throw require('../../format/errors.js').codedError(TypeError, 'ERR_INVALID_OBJECT_DEFINE_PROPERTY', message);
  },
  deleteProperty(_, name) {
    if (setsZone(name)) native.setTimeZone();
    return Reflect.deleteProperty(variables, name);
  },
});
require('../../format/exotic.js').exotic.add(env);

/** process.loadEnvFile(). A variable that is set keeps its value. @param {unknown} [path] */
function loadEnvFile(path = '.env') {
  const text = require('native:host').readText(require('../fs/arguments.js').pathOf(path).toString());
  for (const [name, value] of Object.entries(require('../util/parse-env.js').parseEnv(text))) {
    if (!Object.hasOwn(variables, name)) assign(name, value);
  }
}

/** For a new worker. */
const copyEnv = () => ({ ...variables });

/** In a new worker. @param {Record<string, string>} given */
function replaceEnv(given) {
  for (const name of Object.keys(variables)) delete variables[name];
  Object.assign(variables, given);
  return env;
}

module.exports = { env, copyEnv, loadEnvFile, replaceEnv };
