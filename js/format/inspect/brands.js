// What kind of object a value really is, whatever its prototype and tag claim.
const { classOf, className } = require('native:reflect');

const NAMED = new Set([
  ...['', 'Array', 'Arguments', 'Error', 'Number', 'String', 'Boolean', 'Symbol', 'BigInt', 'Date', 'RegExp'],
  ...['Map', 'Set', 'WeakMap', 'WeakSet', 'Map Iterator', 'Set Iterator', 'ArrayBuffer', 'SharedArrayBuffer'],
  ...['DataView', 'Promise', 'Proxy', 'Module', 'Generator', 'AsyncGenerator'],
  ...['GeneratorFunction', 'AsyncFunction', 'AsyncGeneratorFunction'],
]);

/** By class. @type {string[]} */
const brands = [];

const typedArray = Object.getPrototypeOf(Uint8Array.prototype);

/** Reads a built-in getter without going through the value's prototype. @param {object} prototype @param {PropertyKey} name */
function getterOf(prototype, name) {
  const get = /** @type {() => any} */ (Object.getOwnPropertyDescriptor(prototype, name)?.get);
  return (/** @type {unknown} */ value) => get.call(value);
}

/** Such as `Uint8Array`; nothing for other values. @type {(value: unknown) => string | undefined} */
const typedArrayName = getterOf(typedArray, Symbol.toStringTag);

/** @param {unknown} value */
function findBrand(value) {
  const name = className(value);
  if (NAMED.has(name)) return name;
  return typeof value === 'function' ? 'Function' : typedArrayName(value) ? 'TypedArray' : 'Object';
}

/**
 * One of `NAMED`, or `TypedArray` or `Function`. Other objects are `Object`, and primitives ''.
 * @param {unknown} value
 */
const brandOf = (value) => (brands[classOf(value)] ??= findBrand(value));

module.exports = {
  brandOf,
  typedArrayName,
  typedArrayLength: getterOf(typedArray, 'length'),
  mapSize: getterOf(Map.prototype, 'size'),
  setSize: getterOf(Set.prototype, 'size'),
};
