// Transfer lists: the buffers and ports that a message moves instead of copying.
const { classOf } = require('native:reflect');

const BUFFER_CLASS = classOf(new ArrayBuffer(0));

/** Filled in by the modules for ports, which load only when one is made or arrives. */
const ports = {
  /** @type {() => {portFor(handle: PortHandle): object}} */
  load: () => require('../messaging/port.js'),
  /** @type {(value: object) => PortHandle | undefined} */
  handleOf: () => undefined,
  /** It is about to leave. @type {(port: any) => void} */
  moved() {},
};

/** @type {WeakSet<object>} */
const untransferable = new WeakSet();

/** @param {string} message */
const cloneError = (message) => new (require('../dom-exception.js').DOMException)(message, 'DataCloneError');

/** @param {ArrayBuffer} buffer */
function isDetached(buffer) {
  try {
    return !buffer.byteLength && !new Uint8Array(buffer);
  } catch {
    return true;
  }
}

/**
 * A port's handle; or a buffer's greatest size, which is -1 if it cannot be resized.
 * @param {any} item
 */
function carrierOf(item) {
  const isBuffer = classOf(item) === BUFFER_CLASS;
  if (untransferable.has(item) || (isBuffer && isDetached(item)))
    throw cloneError('Cannot transfer object of unsupported type.');
  if (isBuffer) return item.resizable ? item.maxByteLength : -1;
  const handle = ports.handleOf(item);
  if (!handle) throw cloneError('Found invalid value in transferList.');
  if (!handle.isOpen()) throw cloneError('MessagePort in transfer list is already detached');
  return handle;
}

/**
 * Checks what a script gave as a transfer list.
 * @param {any} list
 * @returns {object[] | undefined}
 */
function transfersOf(list) {
  if (list === undefined) return undefined;
  const errors = () => require('../../format/errors.js');
  if (Object(list) !== list || typeof list[Symbol.iterator] !== 'function')
    throw errors().invalidArgType('transfer', 'Iterable', list);
  const items = new Set();
  for (const item of list) {
    if (Object(item) !== item) throw errors().invalidArgType(`transfer[${items.size}]`, 'object', item);
    const kind = typeof carrierOf(item) === 'number' ? 'ArrayBuffer' : 'MessagePort';
    if (items.has(item)) throw cloneError(`Transfer list contains duplicate ${kind}`);
    items.add(item);
  }
  return items.size ? [...items] : undefined;
}

/**
 * The same for postMessage(), which takes a list or `{transfer}`.
 * @param {any} listOrOptions
 */
function transfersOfPost(listOrOptions) {
  if (listOrOptions == null) return undefined;
  const isOptions = Object(listOrOptions) === listOrOptions && listOrOptions[Symbol.iterator] === undefined;
  return transfersOf(isOptions ? listOrOptions.transfer : listOrOptions);
}

/**
 * For write.c, once the value is written. A getter may have changed things, so this checks again.
 * @param {object[]} items
 */
function carriersOf(items) {
  const carriers = items.map(carrierOf);
  items.forEach((item, i) => typeof carriers[i] === 'number' || ports.moved(item));
  return carriers;
}

/** For handle.c, when a port arrives. @param {PortHandle} handle */
const portFor = (handle) => ports.load().portFor(handle);

module.exports = { carriersOf, cloneError, isDetached, portFor, ports, transfersOf, transfersOfPost, untransferable };
