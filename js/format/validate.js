// Argument checks that throw Node's errors. Each takes the value, then its name.

const errors = () => require('./errors.js');

/** @param {string} type @returns {(value: unknown, name: string) => void} */
const ofType = (type) => (value, name) => {
  if (typeof value !== type) throw errors().invalidArgType(name, type, value);
};

/** @param {any} value @param {string} name @param {number} [min] @param {number} [max] */
function validateNumber(value, name, min, max) {
  if (typeof value !== 'number') throw errors().invalidArgType(name, 'number', value);
  if ((min !== undefined && !(value >= min)) || (max !== undefined && !(value <= max))) {
    const bounds = [min !== undefined && `>= ${min}`, max !== undefined && `<= ${max}`];
    throw errors().outOfRange(name, bounds.filter(Boolean).join(' && '), value);
  }
}

/** @param {any} value @param {string} name @param {number} [min] @param {number} [max] */
function validateInteger(value, name, min = Number.MIN_SAFE_INTEGER, max = Number.MAX_SAFE_INTEGER) {
  if (typeof value !== 'number') throw errors().invalidArgType(name, 'number', value);
  if (!Number.isInteger(value)) throw errors().outOfRange(name, 'an integer', value);
  if (value < min || value > max) throw errors().outOfRange(name, `>= ${min} && <= ${max}`, value);
}

/** @param {unknown} value @param {string} name @param {number} [min] @param {number} [max] */
const validateInt32 = (value, name, min = -(2 ** 31), max = 2 ** 31 - 1) => validateInteger(value, name, min, max);

/** @param {unknown} value @param {string} name @param {boolean} [positive] */
const validateUint32 = (value, name, positive = false) => validateInteger(value, name, positive ? 1 : 0, 2 ** 32 - 1);

/** Neither null, an array nor a function. @param {unknown} value @param {string} name */
function validateObject(value, name) {
  if (value === null || typeof value !== 'object' || Array.isArray(value)) {
    throw errors().invalidArgType(name, 'Object', value);
  }
}

/** @param {unknown} value @param {string} name */
function validateArray(value, name) {
  if (!Array.isArray(value)) throw errors().invalidArgType(name, 'Array', value);
}

/** Any view of bytes. @param {unknown} value @param {string} [name] */
function validateBuffer(value, name = 'buffer') {
  if (!ArrayBuffer.isView(value)) throw errors().invalidArgType(name, ['Buffer', 'TypedArray', 'DataView'], value);
}

/** @param {unknown} value @param {string} name @param {unknown[]} allowed */
function validateOneOf(value, name, allowed) {
  if (allowed.includes(value)) return;
  const words = allowed.map((one) => (typeof one === 'string' ? `'${one}'` : String(one)));
  throw errors().invalidArgValue(name, value, `must be one of: ${words.join(', ')}`);
}

/** Undefined passes. @param {unknown} value @param {string} name */
function validateAbortSignal(value, name) {
  if (value !== undefined && (value === null || typeof value !== 'object' || !('aborted' in value))) {
    throw errors().invalidArgType(name, 'AbortSignal', value);
  }
}

/** @param {any} signal Or undefined. */
function throwIfAborted(signal) {
  if (signal?.aborted) throw errors().abortError(signal.reason);
}

module.exports = {
  throwIfAborted,
  validateAbortSignal,
  validateArray,
  validateBoolean: ofType('boolean'),
  validateBuffer,
  validateFunction: ofType('function'),
  validateInt32,
  validateInteger,
  validateNumber,
  validateObject,
  validateOneOf,
  validateString: ofType('string'),
  validateUint32,
};
