// The error that ends a worker, on its way to the parent. Unlike a clone, it keeps its own properties.
const threads = require('native:threads');

const KINDS = [TypeError, RangeError, SyntaxError, ReferenceError, URIError, EvalError, Error];

/** @param {() => void} send */
function succeeds(send) {
  try {
    send();
    return true;
  } catch {
    return false;
  }
}

/**
 * @typedef {{value: unknown} | {kind: number, fields: [key: string, value: Packed, enumerable: boolean][]}} Packed
 * @param {any} error
 * @param {Set<unknown>} seen
 * @returns {Packed}
 */
function pack(error, seen) {
  if (!(error instanceof Error) || seen.has(error)) return { value: error };
  seen.add(error);
  /** @type {[string, Packed, boolean][]} */
  const fields = [];
  for (const key of new Set(['name', 'message', 'stack', ...Object.getOwnPropertyNames(error)])) {
    succeeds(() => {
      const field = pack(Reflect.get(error, key), seen);
      require('native:clone').clone(field, undefined);
      fields.push([key, field, Object.prototype.propertyIsEnumerable.call(error, key)]);
    });
  }
  return { kind: KINDS.findIndex((Kind) => error instanceof Kind), fields };
}

/** @param {unknown} error */
function sendFailure(error) {
  if (!succeeds(() => threads.fail(pack(error, new Set()))))
    threads.fail({ value: require('../../format/inspect/inspect.js').inspect(error) });
}

/**
 * @param {Packed} packed
 * @returns {unknown}
 */
function unpackFailure(packed) {
  if ('value' in packed) return packed.value;
  const error = new KINDS[packed.kind]();
  for (const [key, value, enumerable] of packed.fields)
    Object.defineProperty(error, key, { value: unpackFailure(value), enumerable, writable: true, configurable: true });
  return error;
}

module.exports = { sendFailure, unpackFailure };
