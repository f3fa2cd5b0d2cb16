// What a value really is, whatever its prototype and tag claim.
const { brandOf, typedArrayName } = require('../../../format/inspect/brands.js');

/** @param {string[]} brands */
const branded =
  (...brands) =>
  (/** @type {unknown} */ value) =>
    brands.includes(brandOf(value));

/** @param {any} value @param {string} name */
const tagged = (value, name) => brandOf(value) === 'Object' && value[Symbol.toStringTag] === name;

/** @type {Record<string, (value: unknown) => boolean>} */
const types = {
  isArgumentsObject: branded('Arguments'),
  isAsyncFunction: branded('AsyncFunction', 'AsyncGeneratorFunction'),
  isGeneratorFunction: branded('GeneratorFunction', 'AsyncGeneratorFunction'),
  isGeneratorObject: branded('Generator', 'AsyncGenerator'),
  isMapIterator: branded('Map Iterator'),
  isSetIterator: branded('Set Iterator'),
  isModuleNamespaceObject: branded('Module'),
  isNativeError: branded('Error'),
  isAnyArrayBuffer: branded('ArrayBuffer', 'SharedArrayBuffer'),
  isBoxedPrimitive: branded('BigInt', 'Boolean', 'Number', 'String', 'Symbol'),
  isProxy: (value) => brandOf(value) === 'Proxy' && !require('../../../format/exotic.js').exotic.has(Object(value)),
  isArrayBufferView: ArrayBuffer.isView,
  isKeyObject: (value) => tagged(value, 'KeyObject'),
  isCryptoKey: (value) => tagged(value, 'CryptoKey'),
  // Only a native add-on can make one.
  isExternal: () => false,
};

for (const brand of 'ArrayBuffer DataView Date Map Promise RegExp Set SharedArrayBuffer TypedArray WeakMap WeakSet'.split(
  ' ',
)) {
  types[`is${brand}`] = branded(brand);
}
for (const brand of ['BigInt', 'Boolean', 'Number', 'String', 'Symbol']) types[`is${brand}Object`] = branded(brand);
for (const item of 'Uint8 Uint8Clamped Uint16 Uint32 Int8 Int16 Int32 Float16 Float32 Float64 BigInt64 BigUint64'.split(
  ' ',
)) {
  const name = `${item}Array`;
  types[`is${name}`] = (value) => typedArrayName(value) === name;
}

module.exports = types;
