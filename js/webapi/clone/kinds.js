// How each kind of object but plain ones and arrays is cloned. write.c and read.c call this.
//
// An object's description is the number of a maker, the arguments with which that makes an empty
// one, and a body. The body may lead back to the object, so it is filled in afterwards.
const { AS_BUFFER, AS_OBJECT, AS_SHARED } = require('native:clone');
const { options } = require('native:host');
const { classOf } = require('native:reflect');
const { cloneError, isDetached, ports } = require('./transfer.js');

/** @typedef {number | [maker: number, ...arguments: unknown[], body: unknown]} Description */

/** @type {Record<string, any>} */
const scope = globalThis;
const { getTime } = Date.prototype;

const ERRORS = ['Error', 'EvalError', 'RangeError', 'ReferenceError', 'SyntaxError', 'TypeError', 'URIError'];
const ELEMENTS = 'Int8 Int16 Int32 Uint8 Uint8Clamped Uint16 Uint32 Float16 Float32 Float64 BigInt64 BigUint64';
const VIEWS = ['DataView', ...ELEMENTS.split(' ').map((type) => `${type}Array`)];

/** Every thread gives each the same number. @type {((...given: any[]) => unknown)[]} */
const makers = [];
/** @param {(...given: any[]) => unknown} make */
const maker = (make) => makers.push(make) - 1;

const BOXED = maker(Object);
const RESIZABLE = maker(resizable);
const DATE = maker((time) => new Date(time));
const REGEXP = maker((source, flags) => new RegExp(source, flags));
const MAP = maker(() => new Map());
const SET = maker(() => new Set());
const ERROR = maker((name) => new scope[name]());
const DOM_EXCEPTION = maker((message, name) => new (require('../dom-exception.js').DOMException)(message, name));
const BLOB = maker((bytes, options) => new (require('../blob/blob.js').Blob)([bytes], options));
const FILE = maker((bytes, options, name) => new (require('../blob/blob.js').File)([bytes], name, options));
const CRYPTO_KEY = maker((type, bytes, rest) => require('../crypto/crypto-key.js').unpack(type, bytes, rest));
const KEY_OBJECT = maker((type, key) => {
  if (type === 'secret') return nodeCrypto().createSecretKey(key);
  if (type === 'public') return nodeCrypto().createPublicKey({ key, format: 'der', type: 'spki' });
  return nodeCrypto().createPrivateKey({ key, format: 'der', type: 'pkcs8' });
});
const CERTIFICATE = maker((der) => new (nodeCrypto().X509Certificate)(der));

const nodeCrypto = () => scope.process.getBuiltinModule('node:crypto');

/** The interfaces whose instances are refused. A browser refuses all; Node copies most as plain objects. */
const REFUSED =
  options.mode === 'browser'
    ? /^[A-Z]/
    : /^(?:URL|URLSearchParams|Headers|Request|Response|FormData|\w+Stream|BroadcastChannel)$/;

/**
 * @param {ArrayBuffer} bytes
 * @param {number} maxByteLength
 */
function resizable(bytes, maxByteLength) {
  const buffer = new ArrayBuffer(bytes.byteLength, { maxByteLength });
  new Uint8Array(buffer).set(new Uint8Array(bytes));
  return buffer;
}

function refuse() {
  throw cloneError('Cannot clone object of unsupported type.');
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
  if (error[Symbol.toStringTag] === 'DOMException') return [DOM_EXCEPTION, error.message, name, fields];
  const own = (/** @type {string} */ key) => Object.getOwnPropertyDescriptor(error, key) ?? {};
  if ('value' in own('message')) fields.message = `${error.message}`;
  if ('value' in own('cause')) fields.cause = error.cause;
  return [ERROR, ERRORS.includes(name) ? name : 'Error', fields];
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
  if (tag === 'KeyObject' && options.mode !== 'browser' && object instanceof nodeCrypto().KeyObject) {
    const { type } = object;
    const form = type === 'secret' ? {} : { format: 'der', type: type === 'public' ? 'spki' : 'pkcs8' };
    return [KEY_OBJECT, type, object.export(form), undefined];
  }
  if ('fingerprint256' in object && options.mode !== 'browser' && object instanceof nodeCrypto().X509Certificate)
    return [CERTIFICATE, new Uint8Array(object.raw), undefined];
  if (typeof tag !== 'string' || typeof scope[tag] !== 'function' || !(object instanceof scope[tag])) return AS_OBJECT;
  if (tag === 'Blob' || tag === 'File') {
    const { type, name, lastModified } = object;
    const bytes = new Uint8Array(require('../blob/blob.js').bytesOf(object));
    return [tag === 'Blob' ? BLOB : FILE, bytes, { type, lastModified }, name, undefined];
  }
  if (tag === 'CryptoKey') return [CRYPTO_KEY, ...require('../crypto/crypto-key.js').pack(object), undefined];
  if (REFUSED.test(tag)) refuse();
  return AS_OBJECT;
}

/** By the engine's class. @type {Record<number, (object: any) => Description>} */
const describers = Object.create(null);

/**
 * @param {object} sample
 * @param {(object: any) => Description} describer
 */
const teach = (sample, describer) => void (describers[classOf(sample)] = describer);

teach({}, describeInstance);
teach(new Error(), describeError);
teach(new Date(0), (date) => [DATE, getTime.call(date), undefined]);
teach(/./, ({ source, flags }) => [REGEXP, source, flags, undefined]);
teach(new Set(), (set) => [SET, [...Set.prototype.values.call(set)]]);
teach(new Map(), (map) => [MAP, [...Map.prototype.keys.call(map), ...Map.prototype.values.call(map)]]);
teach(new SharedArrayBuffer(0), () => AS_SHARED);
teach(new ArrayBuffer(0), (buffer) => {
  checkAttached(buffer);
  return buffer.resizable
    ? [RESIZABLE, new Uint8Array(buffer).slice().buffer, buffer.maxByteLength, undefined]
    : AS_BUFFER;
});
for (const sample of [false, 0, '', 0n]) {
  const { valueOf } = Object(sample);
  teach(Object(sample), (box) => [BOXED, valueOf.call(box), undefined]);
}
for (const name of VIEWS) {
  const View = scope[name];
  const number = maker((buffer, offset, length) => new View(buffer, offset, length));
  if (!View) continue;
  const size = View.BYTES_PER_ELEMENT ?? 1;
  teach(new View(new ArrayBuffer(0)), (view) => {
    const { buffer } = view;
    checkAttached(buffer);
    return [number, buffer, view.byteOffset, view.byteLength / size, undefined];
  });
}

/** @param {any} value */
function nameOf(value) {
  if (typeof value !== 'object')
    return typeof value === 'symbol' ? String(value) : Function.prototype.toString.call(value);
  const tag = classOf(value) === classOf(new Proxy({}, {})) ? undefined : value[Symbol.toStringTag];
  return /Generator|Iterator|Symbol/.test(tag) ? `[object ${tag}]` : `#<${tag ?? 'Object'}>`;
}

/**
 * For a value whose class has no describer.
 * @param {unknown} value
 */
function describeOther(value) {
  if (require('../../format/exotic.js').exotic.has(Object(value))) return AS_OBJECT;
  throw cloneError(`${nameOf(value)} could not be cloned.`);
}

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

module.exports = { refuse, describers, describeOther, makers, fill, resizable, toBigInt: BigInt };
