// Turns the engine's list of frames into a stack as V8 writes it.
const { overflow } = require('./install.js');

const settings = /** @type {any} */ (Error);
const FRAME = '    at ';
let preparing = false;

/**
 * The first line of an error's stack.
 * @param {object} error
 */
function headline(error) {
  try {
    if (Object.getPrototypeOf(error) === overflow && /** @type {Error} */ (error).message === 'stack overflow') {
      return 'RangeError: Maximum call stack size exceeded';
    }
    return Error.prototype.toString.call(error);
  } catch {
    return '<error>';
  }
}

/**
 * At most `Error.stackTraceLimit` frames, from an offset in the engine's text.
 * @param {string} frames
 * @param {number} start
 */
function limited(frames, start) {
  let end = start;
  for (let left = settings.stackTraceLimit; left >= 1 && end < frames.length; left--) {
    end = frames.indexOf('\n', end) + 1 || frames.length + 1;
  }
  return end > start ? `\n${frames.slice(start, end - 1)}` : '';
}

/**
 * @param {object} target
 * @param {string | undefined} frames The engine's, with one frame of ours on top.
 * @param {unknown} above A function whose frame, and all that it called, is left out.
 */
function restack(target, frames = '', above) {
  // The engine knows a frame only by its function's name.
  const named = typeof above === 'function' && above.name ? frames.indexOf(`${FRAME}${above.name} (`) : -1;
  const lines = limited(frames, frames.indexOf('\n', Math.max(named, 0)) + 1);
  Object.defineProperty(target, 'stack', lazyStack(lines));
}

/**
 * As in V8, the first line is written on the first read, so it has the name that a subclass's constructor sets.
 * @param {string} lines
 * @returns {PropertyDescriptor}
 */
function lazyStack(lines) {
  let written = false;
  /** @type {unknown} */
  let value;
  return {
    configurable: true,
    get() {
      if (written) return value;
      written = true;
      value = headline(this) + lines;
      if (typeof settings.prepareStackTrace !== 'function' || preparing) return value;
      preparing = true;
      try {
        return (value = settings.prepareStackTrace(this, require('./call-site.js').parseFrames(lines)));
      } finally {
        preparing = false;
      }
    },
    set(given) {
      Reflect.defineProperty(this, 'stack', { value: given, writable: true, configurable: true });
    },
  };
}

/**
 * An error's stack as V8 would have it. The engine's own has every frame, and from a built-in function no first line.
 * @param {{stack?: unknown}} error
 * @returns {string}
 */
function stackOf(error) {
  const { stack } = error;
  if (typeof stack !== 'string' || stack === '') return headline(error);
  if (stack.startsWith(FRAME)) return headline(error) + limited(stack, 0);
  const end = stack.endsWith(')\n') ? stack.indexOf(`\n${FRAME}`) : -1;
  return end < 0 ? stack : stack.slice(0, end) + limited(stack, end + 1);
}

module.exports = { headline, restack, stackOf };
