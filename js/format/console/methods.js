// The methods of a console, for the global one and for each `new Console()`.
const host = require('native:host');
const { hooks } = require('./hooks.js');

/**
 * @typedef {object} Outlet
 * @property {(text: string) => void} write
 * @property {(values: unknown[]) => string} format
 * @property {() => Record<string, any> | undefined} options For inspecting values.
 * @property {() => boolean} isTerminal
 */

/** @param {number} milliseconds */
function durationText(milliseconds) {
  if (milliseconds < 1000) return `${Number(milliseconds.toFixed(3))}ms`;
  const seconds = ((milliseconds % 60_000) / 1000).toFixed(3);
  if (milliseconds < 60_000) return `${seconds}s`;
  const hours = Math.floor(milliseconds / 3_600_000);
  const minutes = String(Math.floor(milliseconds / 60_000) % 60);
  const rest = seconds.padStart(6, '0');
  return hours ? `${hours}:${minutes.padStart(2, '0')}:${rest} (h:mm:ss.mmm)` : `${minutes}:${rest} (m:ss.mmm)`;
}

/**
 * The other methods print through the `log`, `warn` and `error` of `self`, which a script may replace.
 * @param {any} self @param {Outlet} out @param {Outlet} err @param {number} [step] Of a group's indentation.
 */
function consoleMethods(self, out, err, step = 2) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  /** @type {Map<string, number>} */
  const timers = new Map();
  let indent = '';

  /** @param {string} name @param {Outlet} outlet */
  function printer(name, { format, write }) {
    const print = (/** @type {unknown[]} */ ...values) => {
      const text = values.length === 1 && typeof values[0] === 'string' ? values[0] : format(values);
      write((indent ? indent + text.replaceAll('\n', `\n${indent}`) : text) + '\n');
    };
    return Object.defineProperty(print, 'name', { value: name });
  }
  const log = printer('log', out);

  /** @param {string} message */
  const complain = (message) => (hooks.warn ?? self.warn)(message);

  /** @param {string} method @param {string} label @param {unknown[]} values */
  function printTime(method, label, values) {
    const start = timers.get(label);
    if (start === undefined) complain(`No such label '${label}' for console.${method}()`);
    else self.log('%s: %s', label, durationText(host.now() - start), ...values);
  }

  /** @param {unknown[]} values */
  function group(values) {
    if (values.length) self.log(...values);
    indent += ' '.repeat(step);
  }

  /** @type {Record<string, (...values: any[]) => void>} */
  const methods = {
    log,
    info: printer('info', out),
    debug: printer('debug', out),
    warn: printer('warn', err),
    error: printer('error', err),

    dir(value, options) {
      log(require('../inspect/inspect.js').show(value, { customInspect: false, ...out.options(), ...options }));
    },

    time(label = 'default') {
      if (timers.has(`${label}`)) complain(`Label '${label}' already exists for console.time()`);
      else timers.set(`${label}`, host.now());
    },
    timeEnd(label = 'default') {
      printTime('timeEnd', `${label}`, []);
      timers.delete(`${label}`);
    },
    timeLog: (label = 'default', ...values) => printTime('timeLog', `${label}`, values),

    trace(...values) {
      const trace = { name: 'Trace', message: err.format(values), stack: '' };
      /** @type {any} */ (Error).captureStackTrace(trace, methods.trace);
      self.error(trace.stack);
    },

    assert(condition, ...values) {
      if (condition) return;
      self.warn(typeof values[0] === 'string' ? `Assertion failed: ${values.shift()}` : 'Assertion failed', ...values);
    },

    clear() {
      if (out.isTerminal()) out.write('\x1b[1;1H\x1b[0J');
    },

    count(label = 'default') {
      const count = (counts.get(`${label}`) ?? 0) + 1;
      counts.set(`${label}`, count);
      self.log(`${label}: ${count}`);
    },
    countReset(label = 'default') {
      if (!counts.delete(`${label}`)) complain(`Count for '${label}' does not exist`);
    },

    group: (...values) => group(values),
    groupEnd() {
      indent = indent.slice(step);
    },

    table(data, columns) {
      if (columns !== undefined) require('../validate.js').validateArray(columns, 'properties');
      const tabular = typeof data === 'object' && data !== null;
      self.log(tabular ? require('./table.js').tableText(data, columns, out.options()) : data);
    },

    dirxml: printer('dirxml', out),
    groupCollapsed: (...values) => group(values),
  };
  return methods;
}

module.exports = { consoleMethods };
