// What kind of object a value really is, whatever its prototype and tag claim.
const { classOf, learnMapIterator, learnProxy, learnSetIterator } = require('native:reflect');

/** @type {string[]} */
const brands = [];

const samples = {
  Object: {},
  Array: [],
  Arguments: (function () {
    return arguments;
  })(),
  Error: new Error(),
  Number: Object(0),
  String: Object(''),
  Boolean: Object(false),
  Symbol: Object(Symbol.iterator),
  BigInt: Object(0n),
  Date: new Date(0),
  RegExp: /./,
  Map: new Map(),
  Set: new Set(),
  WeakMap: new WeakMap(),
  WeakSet: new WeakSet(),
  'Map Iterator': new Map().keys(),
  'Set Iterator': new Set().keys(),
  ArrayBuffer: new ArrayBuffer(0),
  SharedArrayBuffer: new SharedArrayBuffer(0),
  DataView: new DataView(new ArrayBuffer(0)),
  Promise: (async () => {})(),
  Proxy: new Proxy({}, {}),
  Generator: (function* () {})(),
  AsyncGenerator: (async function* () {})(),
  GeneratorFunction: function* () {},
  AsyncFunction: async () => {},
  AsyncGeneratorFunction: async function* () {},
};
for (const [name, sample] of Object.entries(samples)) brands[classOf(sample)] = name;

// Our own code is strict, so it has no sample of sloppy mode's `arguments`, whose class comes next.
brands[classOf(samples.Arguments) + 1] = 'Arguments';

const { proxy, revoke } = Proxy.revocable(samples.Object, /** @type {object} */ (samples.Array));
revoke();
learnProxy(proxy, samples.Object, samples.Array);
learnMapIterator(samples.Map.entries(), samples.Map);
learnSetIterator(samples.Set.entries(), samples.Set);

const typedArray = Object.getPrototypeOf(Uint8Array.prototype);

/** Reads a built-in getter without going through the value's prototype. @param {object} prototype @param {PropertyKey} name */
function getterOf(prototype, name) {
  const get = /** @type {() => any} */ (Object.getOwnPropertyDescriptor(prototype, name)?.get);
  return (/** @type {unknown} */ value) => get.call(value);
}

/** Such as `Uint8Array`; nothing for other values. @type {(value: unknown) => string | undefined} */
const typedArrayName = getterOf(typedArray, Symbol.toStringTag);

/** @param {object} object */
function isModule(object) {
  if (Object.getPrototypeOf(object) !== null || Object.isExtensible(object)) return false;
  return Object.getOwnPropertyDescriptor(object, Symbol.toStringTag)?.value === 'Module';
}

/**
 * A name from `samples`, or `TypedArray`, `Function` or `Module`. Other objects are `Object`, and primitives ''.
 * @param {any} value
 */
function brandOf(value) {
  const id = classOf(value);
  if (id === 0) return '';
  if (brands[id]) return brands[id];
  if (typeof value === 'function') return 'Function';
  return typedArrayName(value) ? 'TypedArray' : isModule(value) ? 'Module' : 'Object';
}

module.exports = {
  brandOf,
  typedArrayName,
  typedArrayLength: getterOf(typedArray, 'length'),
  mapSize: getterOf(Map.prototype, 'size'),
  setSize: getterOf(Set.prototype, 'size'),
};
