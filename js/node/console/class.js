// `new Console(stdout, stderr)`: a console over any two streams.
const { wantsColor } = require('native:print');
const { console } = require('../../format/console/global.js');
const { consoleMethods } = require('../../format/console/methods.js');
const { writeQuietly } = require('../../format/console/stream.js');
const { codedError } = require('../../format/errors.js');
const { formatList } = require('../../format/inspect/format.js');
const { validateInteger, validateObject, validateOneOf } = require('../../format/validate.js');

/** @type {WeakMap<object, Record<string, Function>>} */
const methodsOf = new WeakMap();

/** @param {any} stream @param {string} name @param {any} settings @returns {import('../../format/console/methods.js').Outlet} */
function outletFor(stream, name, { ignoreErrors = true, colorMode = 'auto', inspectOptions }) {
  if (typeof stream?.write !== 'function') {
    throw codedError(
      TypeError,
      'ERR_CONSOLE_WRITABLE_STREAM',
      `Console expects a writable stream instance for ${name}`,
    );
  }
  validateOneOf(colorMode, 'colorMode', ['auto', true, false]);
  const given = inspectOptions instanceof Map ? inspectOptions.get(stream) : inspectOptions;
  const isTerminal = () => Boolean(stream.isTTY);
  const options = () => ({ colors: colorMode === 'auto' ? wantsColor(isTerminal()) : colorMode, ...given });
  return {
    isTerminal,
    options,
    format: (values) => formatList(values, options()),
    write: (text) => (ignoreErrors ? writeQuietly(stream, text) : stream.write(text)),
  };
}

/** @type {any} */
const Console =
  /** @this {any} @param {any} stdout @param {any} stderr @param {boolean} ignoreErrors */ function Console(
    stdout,
    stderr,
    ignoreErrors,
  ) {
    if (!Object.prototype.isPrototypeOf.call(Console.prototype, this)) return Reflect.construct(Console, arguments);
    const settings = !stdout || typeof stdout.write === 'function' ? { stdout, stderr, ignoreErrors } : stdout;
    const { inspectOptions, groupIndentation } = settings;
    if (inspectOptions !== undefined) validateObject(inspectOptions, 'options.inspectOptions');
    if (groupIndentation !== undefined) validateInteger(groupIndentation, 'groupIndentation', 0, 1000);

    const out = outletFor(settings.stdout, 'stdout', settings);
    const err = outletFor(settings.stderr ?? settings.stdout, 'stderr', settings);
    const methods = consoleMethods(this, out, err, groupIndentation);
    methodsOf.set(this, methods);
    // Bound, so that each can be passed around; through the prototype, so that a subclass's own are kept.
    for (const name of Object.keys(methods)) {
      this[name] = Object.defineProperty(this[name].bind(this), 'name', { value: name });
    }
    const streams = { _stdout: settings.stdout, _stderr: settings.stderr ?? settings.stdout };
    for (const [name, value] of Object.entries(streams))
      Object.defineProperty(this, name, { value, configurable: true });
    return this;
  };

const NO_OUTLET = /** @type {any} */ ({});
for (const name of Object.keys(consoleMethods(console, NO_OUTLET, NO_OUTLET))) {
  Console.prototype[name] = function (/** @type {unknown[]} */ ...values) {
    methodsOf.get(this)?.[name](...values);
  };
}
Object.defineProperty(Console, Symbol.hasInstance, {
  /** @this {Function} @param {object} value */
  value(value) {
    return (this === Console && value === console) || Object.prototype.isPrototypeOf.call(this.prototype, value);
  },
});

module.exports = { Console };
