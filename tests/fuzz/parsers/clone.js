// The reader of a clone only ever gets the writer's bytes, so the input is the recipe of a value. Its
// copies, in one runtime and through a port, must equal it and share what it shares. See engine.c.
(require) => {
  const { MessageChannel, receiveMessageOnPort } = require('node/lib/worker_threads.js');
  const { port1, port2 } = new MessageChannel();
  const KEYS = ['a', '0', '1', '__proto__', '2147483647', '2147483648', '4294967294', '4294967295', '-0', ''];

  function valueFrom(bytes) {
    const objects = [];
    let at = 0;
    const byte = () => bytes[at++] ?? 0;
    const take = (size) => Uint8Array.from({ length: size }, byte).buffer;
    const text = () => String.fromCharCode(...new Uint16Array(take(2 * (byte() % 8))));
    const oneOf = (list) => list[byte() % list.length];
    const fill = (object, add) => {
      objects.push(object);
      for (let count = add ? byte() % 6 : 0; count > 0; count--) add(object);
      return object;
    };
    const define = (object) =>
      Object.defineProperty(object, oneOf(KEYS) || text(), { value: any(), enumerable: true, configurable: true });
    const buffer = () => objects.find((object) => object instanceof ArrayBuffer) ?? fill(take(16));
    const makers = [
      () => oneOf([undefined, null, true, false, -0, NaN]),
      () => new Int32Array(take(4))[0],
      () => new Float64Array(take(8))[0],
      () => new BigInt64Array(take(8))[0] << BigInt(byte()),
      text,
      () => oneOf(objects),
      () => fill({}, define),
      () => fill([], (array) => array.length < 99 && array.push(any())),
      () => fill(Array(byte()), define),
      () => fill(new Map(), (map) => map.set(any(), any())),
      () => fill(new Set(), (set) => set.add(any())),
      () => fill(new Date(new Float64Array(take(8))[0])),
      () => fill(new RegExp(text().replace(/[ -~]/g, '.'), oneOf(['', 'gi', 'suy']))),
      () => fill(Object(oneOf([1, 'ab', true, 2n]))),
      () => fill(new (oneOf([Error, RangeError]))(text(), { cause: any() })),
      () => fill(new (oneOf([Uint8Array, Int16Array, Float64Array, DataView]))(buffer(), oneOf([0, 8]))),
      () => fill(new ArrayBuffer(16, { maxByteLength: 16 + byte() })),
    ];
    const any = () => oneOf(makers)();
    return any();
  }

  function partsOf(object) {
    if (object instanceof Map || object instanceof Set) return [...object.entries()].flat();
    if (object instanceof ArrayBuffer) return [object.maxByteLength, ...new Uint8Array(object)];
    if (ArrayBuffer.isView(object)) return [object.buffer, object.byteOffset, object.byteLength];
    if (object instanceof Error) return [object.message, object.stack, object.cause];
    if (object instanceof RegExp) return [object.source, object.flags];
    return [object.valueOf(), object.length, ...Object.keys(object).flatMap((key) => [key, object[key]])];
  }

  function compare(value, copy, copies) {
    if (Object(value) !== value || copies.has(value)) {
      if (!Object.is(copies.get(value) ?? value, copy)) throw new Error(`${typeof value} changed`);
      return;
    }
    copies.set(value, copy);
    const [parts, copied] = [partsOf(value), partsOf(copy)];
    if (
      value === copy ||
      Object.getPrototypeOf(value) !== Object.getPrototypeOf(copy) ||
      parts.length !== copied.length
    )
      throw new Error('an object changed its shape');
    parts.forEach((part, index) => compare(part, copied[index], copies));
  }

  return (bytes) => {
    const value = valueFrom(bytes);
    compare(value, structuredClone(value), new Map());
    port1.postMessage(value);
    compare(value, receiveMessageOnPort(port2).message, new Map());
  };
};
