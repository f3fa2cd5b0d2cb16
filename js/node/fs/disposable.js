// Temporary folders for `using`.
const { resolve } = require('../lib/path.js');
const { asyncDispose } = require('../stream/inherit.js');
const { promiseForm, syncForm } = require('./calls.js');

const ALL = { recursive: true, force: true };

/** @param {unknown} prefix @param {unknown} [options] */
function mkdtempDisposableSync(prefix, options) {
  const path = syncForm('mkdtemp')(prefix, options);
  // The working folder may have changed by then.
  const whole = resolve(`${path}`);
  const remove = () => void syncForm('rm')(whole, ALL);
  return { path, remove, [Reflect.get(Symbol, 'dispose')]: remove };
}

/** @param {unknown} prefix @param {unknown} [options] */
async function mkdtempDisposable(prefix, options) {
  const cwd = resolve();
  const path = await promiseForm('mkdtemp')(prefix, options);
  const remove = async () => void (await promiseForm('rm')(resolve(cwd, `${path}`), ALL));
  return { __proto__: null, path, remove, [asyncDispose]: remove };
}

module.exports = { mkdtempDisposable, mkdtempDisposableSync };
