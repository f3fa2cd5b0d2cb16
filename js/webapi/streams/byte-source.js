// A readable stream of bytes, which can fill a buffer that its reader brings.
const errors = require('../../format/errors.js');
const { showAs } = require('../events/show.js');
const { defineInterface, INTERNAL, refuseScripts } = require('../interface.js');
const { Queue, invalidState } = require('./common.js');
const { Source } = require('./source.js');

/** @typedef {import('./source.js').Read} Read */
/**
 * @typedef {object} Target A buffer that waits to be filled.
 * @property {ArrayBuffer} buffer
 * @property {number} offset
 * @property {number} size
 * @property {number} filled
 * @property {number} least How much makes it worth handing over.
 * @property {number} unit
 * @property {any} View
 * @property {boolean} [orphaned] Its reader has been released.
 */

const typedArrayName = /** @type {Function} */ (
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Uint8Array.prototype), Symbol.toStringTag)?.get
);
/** Older engines cannot detach a buffer, so there its former owner keeps it too. @param {any} buffer */
const take = (buffer) => (buffer.transfer ? buffer.transfer() : buffer);

/** @param {any} view @param {string} name @param {boolean} [mayBeEmpty] */
function checkView(view, name, mayBeEmpty = false) {
  if (!ArrayBuffer.isView(view)) throw errors.invalidArgType(name, ['Buffer', 'TypedArray', 'DataView'], view);
  if (!(view.buffer instanceof ArrayBuffer)) throw errors.invalidArgValue(name, view, 'must not be shared');
  if (!view.buffer.byteLength || !(mayBeEmpty || view.byteLength)) {
    throw invalidState(`${name} ArrayBuffer is zero-length or detached`);
  }
}

/** @param {Target} target */
const viewOf = ({ View, buffer, offset, filled, unit }) => new View(take(buffer), offset, filled / unit);

class ByteSource extends Source {
  /** @type {Queue<{bytes: Uint8Array}>} */
  #queue = new Queue();
  #total = 0;
  /** @type {Queue<Target>} */
  #targets = new Queue();
  /** @type {{request: ReadableStreamBYOBRequest, terms: Terms} | undefined} */
  #offer;
  #allocation;
  holdsBytes = true;

  /**
   * @param {import('./source.js').Steps} steps
   * @param {number} [mark]
   * @param {number} [allocation] The size of the buffer to offer for a reader that brings none.
   */
  constructor(steps, mark = 0, allocation = 0) {
    super(steps, mark);
    this.#allocation = allocation;
    this.controller = new ReadableByteStreamController(INTERNAL, this);
  }

  get queued() {
    return this.#total;
  }

  clear() {
    this.#withdrawOffer();
    this.#targets.takeAll();
    this.#queue.takeAll();
    this.#total = 0;
  }

  released() {
    const [first] = this.#targets.takeAll();
    if (first) this.#targets.push(Object.assign(first, { orphaned: true }));
  }

  /** @param {Uint8Array} bytes */
  #push(bytes) {
    this.#queue.push({ bytes });
    this.#total += bytes.length;
  }

  /** Keeps a copy of part of what a target holds. @param {Target} target @param {number} from */
  #keep({ buffer, offset, filled }, from) {
    if (filled > from) this.#push(new Uint8Array(buffer.slice(offset + from, offset + filled)));
  }

  #afterTaking() {
    if (this.closing && !this.#total) this.finish();
    else this.pull();
  }

  /** @param {Read} read */
  serve(read) {
    if (this.#total) {
      const { bytes } = this.#queue.shift();
      this.#total -= bytes.length;
      this.#afterTaking();
      read.chunk(bytes);
      return;
    }
    const size = this.#allocation;
    if (size) {
      const buffer = new ArrayBuffer(size);
      this.#targets.push({ buffer, offset: 0, size, filled: 0, least: 1, unit: 1, View: Uint8Array });
    }
    this.lock?.reads.push(read);
    this.pull();
  }

  /** Moves queued bytes into a target. Returns whether it has enough. @param {Target} target */
  #fill(target) {
    const most = Math.min(target.size, target.filled + this.#total);
    const whole = most - (most % target.unit);
    const enough = whole >= target.least;
    for (const goal = enough ? whole : most; target.filled < goal;) {
      const entry = this.#queue.first;
      const part = entry.bytes.subarray(0, goal - target.filled);
      new Uint8Array(target.buffer).set(part, target.offset + target.filled);
      target.filled += part.length;
      this.#total -= part.length;
      if (part.length === entry.bytes.length) this.#queue.shift();
      else entry.bytes = entry.bytes.subarray(part.length);
    }
    return enough;
  }

  /** @param {any} view @param {number} count The fewest elements to wait for. @param {Read} read */
  serveInto(view, count, read) {
    const View = /** @type {any} */ (globalThis)[typedArrayName.call(view) ?? 'DataView'];
    const unit = View.BYTES_PER_ELEMENT ?? 1;
    const { byteOffset: offset, byteLength: size } = view;
    const target = { buffer: take(view.buffer), offset, size, filled: 0, least: count * unit, unit, View };
    const isFirst = !this.#targets.length;
    if (isFirst && this.state === 'closed') return read.close(viewOf(target));
    if (isFirst && this.#total && this.#fill(target)) {
      this.#afterTaking();
      return read.chunk(viewOf(target));
    }
    this.#targets.push(target);
    this.lock?.reads.push(read);
    if (isFirst && this.closing) this.fail(invalidState('Partial read'));
    else if (isFirst) this.pull();
  }

  /** Answers the reads that the queue now can, after those of `full`. @param {Target[]} full */
  #answer(full) {
    const { lock } = this;
    if (!lock) return;
    while (lock.byob && this.#targets.length && this.#total && this.#fill(this.#targets.first)) {
      full.push(this.#targets.shift());
    }
    for (const target of full) if (lock.reads.length) lock.reads.shift().chunk(viewOf(target));
    while (!lock.byob && lock.reads.length && this.#total) {
      if (this.#targets.length) this.#targets.shift();
      this.serve(lock.reads.shift());
    }
  }

  /** The stream takes over `bytes`. @param {Uint8Array} bytes */
  enqueue(bytes) {
    if (!this.isOpen) return;
    const target = this.#targets.first;
    if (target) {
      this.#withdrawOffer();
      target.buffer = take(target.buffer);
      if (target.orphaned) this.#keep(this.#targets.shift(), 0);
    }
    this.#push(bytes);
    this.#answer([]);
    this.pull();
  }

  close() {
    if (!this.isOpen) return;
    const target = this.#targets.first;
    if (this.#total) {
      this.closing = true;
    } else if (target && target.filled % target.unit) {
      const error = invalidState('Partial read');
      this.fail(error);
      throw error;
    } else {
      this.finish();
    }
  }

  /** Closes it for a source that never looks at the buffers on offer. */
  end() {
    try {
      this.close();
    } catch {
      return; // its reader has the error
    }
    if (this.state === 'closed' && this.#targets.length) this.respond(0);
  }

  get request() {
    const target = this.#targets.first;
    if (target && !this.#offer) {
      const view = new Uint8Array(target.buffer, target.offset + target.filled, target.size - target.filled);
      const terms = { source: this, view };
      this.#offer = { request: new ReadableStreamBYOBRequest(INTERNAL, terms), terms };
    }
    return this.#offer?.request ?? null;
  }

  #withdrawOffer() {
    if (this.#offer) this.#offer.terms.view = null;
    this.#offer = undefined;
  }

  /** @param {number} count @param {ArrayBufferView} [view] The offered one, in a transferred buffer. */
  respond(count, view) {
    const target = this.#targets.first;
    const closed = this.state === 'closed';
    if (closed !== (count === 0)) throw errors.invalidArgValue('bytesWritten', count);
    const misplaced = view && view.byteOffset !== target.offset + target.filled;
    const resized = view && target.buffer.byteLength && view.buffer.byteLength !== target.buffer.byteLength;
    if (misplaced || resized || target.filled + count > target.size) {
      throw errors.invalidArgValue('bytesWritten', count, undefined, RangeError);
    }
    target.buffer = take(view?.buffer ?? target.buffer);
    target.filled += count;
    this.#withdrawOffer();

    if (closed) {
      if (target.orphaned) this.#targets.shift();
      while (this.lock?.byob && this.waiting) this.lock.reads.shift().close(viewOf(this.#targets.shift()));
    } else if (target.orphaned) {
      this.#keep(this.#targets.shift(), 0);
      this.#answer([]);
    } else if (target.filled >= target.least) {
      const whole = target.filled - (target.filled % target.unit);
      this.#keep(this.#targets.shift(), whole);
      target.filled = whole;
      this.#answer([target]);
    }
    this.pull();
  }
}

/** @typedef {{source: ByteSource, view: Uint8Array | null}} Terms */

class ReadableStreamBYOBRequest {
  /** @type {Terms} */
  #terms;

  /** @param {unknown} [key] @param {any} [terms] */
  constructor(key = undefined, terms = undefined) {
    refuseScripts(key);
    this.#terms = terms;
  }

  get view() {
    return this.#terms.view;
  }

  get #source() {
    if (!this.#terms.view) throw invalidState('This BYOB request has been invalidated');
    return this.#terms.source;
  }

  /** @param {number} bytesWritten */
  respond(bytesWritten) {
    const source = this.#source;
    checkView(this.#terms.view, 'view');
    const count = Math.trunc(bytesWritten);
    if (!(count >= 0)) throw errors.invalidArgValue('bytesWritten', bytesWritten);
    source.respond(count);
  }

  /** @param {ArrayBufferView} view */
  respondWithNewView(view) {
    const source = this.#source;
    checkView(view, 'view', true);
    source.respond(view.byteLength, view);
  }
}

class ReadableByteStreamController {
  /** @type {ByteSource} */
  #source;

  /** @param {unknown} [key] @param {any} [source] */
  constructor(key = undefined, source = undefined) {
    refuseScripts(key);
    this.#source = source;
  }

  get byobRequest() {
    return this.#source.request;
  }

  get desiredSize() {
    return this.#source.desiredSize;
  }

  get #open() {
    if (this.#source.closing) throw invalidState('Controller is already closed');
    if (!this.#source.isOpen) throw invalidState('ReadableStream is already closed');
    return this.#source;
  }

  close() {
    this.#open.close();
  }

  /** @param {ArrayBufferView} chunk */
  enqueue(chunk) {
    checkView(chunk, 'chunk');
    const source = this.#open;
    const { buffer, byteOffset, byteLength } = chunk;
    source.enqueue(new Uint8Array(take(buffer), byteOffset, byteLength));
  }

  /** @param {unknown} [error] */
  error(error = undefined) {
    this.#source.fail(error);
  }
}

for (const Class of [ReadableByteStreamController, ReadableStreamBYOBRequest]) defineInterface(Class);
showAs(ReadableByteStreamController, []);
showAs(ReadableStreamBYOBRequest, ['view']);

module.exports = { ByteSource, ReadableByteStreamController, ReadableStreamBYOBRequest, checkView };
