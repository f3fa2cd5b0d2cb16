// AssertionError.

const OUR_FRAMES = /^(?:\n {4}at .*(?:phased:node[/:]assert.*|<anonymous>\)?(?!.)))+/;

/** @param {unknown} value */
function shortened(value) {
  if (typeof value !== 'string') return value;
  const lines = value.split('\n', 11);
  if (lines.length > 10) return `${lines.slice(0, 10).join('\n')}\n...`;
  return value.length > 512 ? `${value.slice(0, 512)}...` : value;
}

class AssertionError extends Error {
  /** @param {{message?: unknown, actual?: unknown, expected?: unknown, operator?: any, diff?: string, stackStartFn?: Function}} options */
  constructor(options) {
    require('../../format/validate.js').validateObject(options, 'options');
    const { message, actual, expected, operator, diff = 'simple', stackStartFn } = options;
    const given = message == null ? undefined : String(message);
    super(require('./messages.js').failureText(actual, expected, operator, given, diff === 'full'));
    this.generatedMessage = !message;
    this.code = 'ERR_ASSERTION';
    this.actual = actual;
    this.expected = expected;
    this.operator = operator;
    this.diff = diff;

    Object.defineProperty(this, 'name', {
      value: 'AssertionError [ERR_ASSERTION]',
      writable: true,
      configurable: true,
    });
    /** @type {any} */ (Error).captureStackTrace(this, stackStartFn ?? new.target);
    const stack = /** @type {unknown} */ (Reflect.get(this, 'stack'));
    this.name = 'AssertionError';
    const headline = this.toString();
    if (typeof stack === 'string' && stack.startsWith(headline)) {
      Reflect.set(this, 'stack', headline + stack.slice(headline.length).replace(OUR_FRAMES, ''));
    }
  }

  toString() {
    return `${this.name} [${this.code}]: ${this.message}`;
  }

  /** The message has the values already, so they are shown only in brief. @param {number} _depth @param {object} options */
  [Symbol.for('nodejs.util.inspect.custom')](_depth, options) {
    // The accessor of a stack gives nothing for a copy.
    const properties = { ...Object.getOwnPropertyDescriptors(this), stack: { value: this.stack } };
    const brief = Object.create(Object.getPrototypeOf(this), properties);
    Object.assign(brief, { actual: shortened(this.actual), expected: shortened(this.expected) });
    return require('../../format/inspect/inspect.js').show(brief, { ...options, customInspect: false, depth: 0 });
  }
}

/**
 * The error for a failed check. `words` are the caller's last arguments: an error, a function that
 * makes a message, or a format and its values. Without any, `fallback` or the operator gives the message.
 * @param {{actual?: unknown, expected?: unknown, operator: string, diff?: string}} details
 * @param {any[]} words
 * @param {() => string | undefined} [fallback]
 */
function failure(details, words, fallback) {
  let [message] = words;
  if (message instanceof Error) return message;
  if (typeof message === 'function') message = message(details.actual, details.expected);
  else if (typeof message === 'string') message = require('../../format/inspect/format.js').formatList(words);
  else if (message !== undefined)
    throw require('../../format/errors.js').invalidArgType('message', ['string', 'function'], message);
  const generated = typeof message !== 'string';
  const error = new AssertionError({ ...details, message: generated ? fallback?.() : message });
  error.generatedMessage = generated;
  return error;
}

module.exports = { AssertionError, failure };
