// How each kind of object but plain ones and arrays is cloned. write.c and read.c call this.
//
// An object becomes a head and a body. The head holds its kind's name and what makes an empty
// one. The body, if any, may lead back to the object, so it is filled in afterwards.
const { AS_BUFFER, AS_OBJECT, AS_SHARED } = require('native:clone');
const { options } = require('native:host');
const { classOf } = require('native:reflect');
const { cloneError, isDetached, ports } = require('./transfer.js');

/** @typedef {number | [head: unknown[], body?: unknown]} Description */

/** @type {Record<string, any>} */
const scope = globalThis;
const { apply } = Reflect;

const ERRORS = ['Error', 'EvalError', 'RangeError', 'ReferenceError', 'SyntaxError', 'TypeError', 'URIError'];
const VIEWS = ['DataView', 'Uint8ClampedArray', 'BigInt64Array', 'BigUint64Array']
  .concat(
    ['Int8', 'Int16', 'Int32', 'Uint8', 'Uint16', 'Uint32', 'Float16', 'Float32', 'Float64'].map(
      (type) => `${type}Array`,
    ),
  )
  .filter((name) => scope[name]);

/** The interfaces whose instances are refused. A browser refuses all; Node copies most as plain objects. */
const REFUSED =
  options.mode === 'browser'
    ? /^[A-Z]/
    : /^(?:URL|URLSearchParams|Headers|Request|Response|FormData|\w+Stream|BroadcastChannel|CryptoKey)$/;

/**
 * @param {ArrayBuffer} bytes
 * @param {number} maxByteLength
 */
function resizable(bytes, maxByteLength) {
  const buffer = new ArrayBuffer(bytes.byteLength, { maxByteLength });
  new Uint8Array(buffer).set(new Uint8Array(bytes));
  return buffer;
}

/** @param {ArrayBuffer} buffer */
function checkAttached(buffer) {
  if (isDetached(buffer)) throw cloneError('An ArrayBuffer is detached and could not be cloned.');
}

/**
 * @param {any} error
 * @returns {Description}
 */
function describeError(error) {
  const { name, stack } = error;
  /** @type {Record<string, unknown>} */
  const fields = { stack: typeof stack === 'string' ? stack : undefined };
  if (error[Symbol.toStringTag] === 'DOMException') return [['DOMException', error.message, name], fields];
  const own = (/** @type {string} */ key) => Object.getOwnPropertyDescriptor(error, key) ?? {};
  if ('value' in own('message')) fields.message = `${error.message}`;
  if ('value' in own('cause')) fields.cause = error.cause;
  return [[ERRORS.includes(name) ? name : 'Error'], fields];
}

/**
 * An instance of a class: a script's own, or one of the platform's.
 * @param {any} object
 * @returns {Description}
 */
function describeInstance(object) {
  const tag = object[Symbol.toStringTag];
  if (ports.handleOf(object))
    throw cloneError('Object that needs transfer was found in message but not listed in transferList');
  if (typeof tag !== 'string' || typeof scope[tag] !== 'function' || !(object instanceof scope[tag])) return AS_OBJECT;
  if (tag === 'Blob' || tag === 'File') {
    const { type, name, lastModified } = object;
    return [[tag, new Uint8Array(require('../blob/blob.js').bytesOf(object)), { type, lastModified }, name]];
  }
  if (REFUSED.test(tag)) throw cloneError('Cannot clone object of unsupported type.');
  return AS_OBJECT;
}

/** By the engine's class. @type {Map<number, (object: any) => Description>} */
const describers = new Map();

/** By a head's first item. @type {Record<string, (head: any[]) => unknown>} */
const makers = {
  boxed: (head) => Object(head[1]),
  resizable: (head) => resizable(head[1], head[2]),
  Date: (head) => new Date(head[1]),
  RegExp: (head) => new RegExp(head[1], head[2]),
  Map: () => new Map(),
  Set: () => new Set(),
  DOMException: (head) => new (require('../dom-exception.js').DOMException)(head[1], head[2]),
  Blob: (head) => new (require('../blob/blob.js').Blob)([head[1]], head[2]),
  File: (head) => new (require('../blob/blob.js').File)([head[1]], head[3], head[2]),
};

/**
 * @param {object} sample
 * @param {(object: any) => Description} describer
 */
const teach = (sample, describer) => describers.set(classOf(sample), describer);

teach({}, describeInstance);
teach(new Error(), describeError);
teach(new Date(0), (date) => [['Date', apply(Date.prototype.getTime, date, [])]]);
teach(/./, ({ source, flags }) => [['RegExp', source, flags]]);
teach(new Set(), (set) => [['Set'], [...apply(Set.prototype.values, set, [])]]);
teach(new Map(), (map) => [['Map'], [...apply(Map.prototype.keys, map, []), ...apply(Map.prototype.values, map, [])]]);
teach(new SharedArrayBuffer(0), () => AS_SHARED);
teach(new ArrayBuffer(0), (buffer) => {
  checkAttached(buffer);
  return buffer.resizable ? [['resizable', new Uint8Array(buffer).slice().buffer, buffer.maxByteLength]] : AS_BUFFER;
});
for (const sample of [false, 0, '', 0n]) {
  const { valueOf } = Object(sample);
  teach(Object(sample), (box) => [['boxed', apply(valueOf, box, [])]]);
}
for (const name of VIEWS) {
  const View = scope[name];
  makers[name] = (head) => new View(head[1], head[2], head[3]);
  teach(new View(new ArrayBuffer(0)), (view) => {
    checkAttached(view.buffer);
    return [[name, view.buffer, view.byteOffset, view.byteLength / (View.BYTES_PER_ELEMENT ?? 1)]];
  });
}
for (const name of ERRORS) makers[name] = () => new scope[name]();

/** @param {any} value */
function nameOf(value) {
  if (typeof value !== 'object')
    return typeof value === 'symbol' ? String(value) : apply(Function.prototype.toString, value, []);
  const tag = classOf(value) === classOf(new Proxy({}, {})) ? undefined : value[Symbol.toStringTag];
  return /Generator|Iterator|Symbol/.test(tag) ? `[object ${tag}]` : `#<${tag ?? 'Object'}>`;
}

/**
 * @param {unknown} value
 * @param {number} engineClass
 */
function describe(value, engineClass) {
  const describer = describers.get(engineClass);
  if (describer) return describer(value);
  if (require('../exotic.js').exotic.has(Object(value))) return AS_OBJECT;
  throw cloneError(`${nameOf(value)} could not be cloned.`);
}

/** @param {any[]} head */
const make = (head) => makers[head[0]](head);

/**
 * @param {any} body
 * @param {any} object
 */
function fill(body, object) {
  if (object instanceof Map) {
    for (let i = 0, size = body.length / 2; i < size; i++) object.set(body[i], body[size + i]);
  } else if (object instanceof Set) {
    for (let i = 0; i < body.length; i++) object.add(body[i]);
  } else {
    for (const key of Object.keys(body))
      Object.defineProperty(object, key, { value: body[key], writable: true, configurable: true });
  }
}

module.exports = { describe, make, fill, resizable, toBigInt: BigInt };
