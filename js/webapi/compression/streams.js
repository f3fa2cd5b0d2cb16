// CompressionStream and DecompressionStream.
const native = require('native:compression');
const { codedError, invalidArgType } = require('../../format/errors.js');
const { showAs } = require('../events/show.js');
const { defineInterface } = require('../interface.js');
const { ReadableStream } = require('../streams/readable.js');
const { WritableStream } = require('../streams/writable.js');
const { codecError, openError, trailingJunk } = require('./failures.js');

/** For each name, its format and the value of `flush` that ends a stream. */
const FORMATS = new Map([
  ['deflate', [native.ZLIB, 4]],
  ['deflate-raw', [native.RAW, 4]],
  ['gzip', [native.GZIP, 4]],
  ['brotli', [native.BROTLI, 2]],
]);
const USUAL = /** @type {const} */ ([-1, 15, 8, 0, undefined]);
/** The codec waits while this much is unread, and makes no more than this in a turn. */
const CHUNK_SIZE = 64 * 1024;

/** @param {any} chunk */
function bytesOf(chunk) {
  const isPage = require('native:host').options.mode === 'browser';
  if (typeof chunk === 'string' && !isPage) return new (require('../encoding/text.js').TextEncoder)().encode(chunk);
  if (chunk instanceof ArrayBuffer) return new Uint8Array(chunk);
  if (ArrayBuffer.isView(chunk) && chunk.buffer instanceof ArrayBuffer)
    return new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.byteLength);
  throw invalidArgType('chunk', ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'], chunk);
}

/** No TransformStream, because that could not wait for the reader in the middle of a chunk. */
class Pair {
  /** @type {any} */
  #input;
  /** @type {any} */
  #output;
  #wake = () => {};
  /** @type {{reason: unknown} | undefined} */
  #stopped;

  /** @param {string} type @param {unknown} name @param {boolean} encodes */
  constructor(type, name, encodes) {
    const [format, finish] = FORMATS.get(`${name}`) ?? [];
    if (format === undefined) {
      const message = `Failed to construct '${type}': 1st argument '${name}' is not a valid enum value of type CompressionFormat.`;
      throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE', message);
    }
    const codec = native.open(format, encodes, true, ...USUAL);
    if (typeof codec === 'number') throw openError(codec);
    this.codec = codec;
    this.kind = { format, encodes };
    this.readable = new ReadableStream(
      {
        start: (/** @type {unknown} */ controller) => (this.#output = controller),
        pull: () => this.#wake(),
        cancel: (/** @type {unknown} */ reason) => this.#stop(reason),
      },
      { highWaterMark: CHUNK_SIZE, size: (/** @type {Uint8Array} */ chunk) => chunk.length },
    );
    this.writable = new WritableStream({
      start: (/** @type {unknown} */ controller) => (this.#input = controller),
      write: (/** @type {unknown} */ chunk) => this.#convert(chunk, 0),
      close: () => this.#convert(new Uint8Array(), finish),
      abort: (/** @type {unknown} */ reason) => this.#stop(reason),
    });
  }

  /** @param {unknown} reason */
  #stop(reason) {
    this.#stopped ??= { reason };
    this.codec.close();
    this.#output.error(reason);
    this.#input.error(reason);
    this.#wake();
  }

  /** @param {Uint8Array | undefined} input @param {number} flush Returns whether the input needs another turn. */
  async #turn(input, flush) {
    /** @type {CodecOutcome} */
    const [output, left, more, , failure] = await new Promise((done) =>
      this.codec.start(input, flush, CHUNK_SIZE, done),
    );
    if (output.byteLength && !this.#stopped) this.#output.enqueue(new Uint8Array(output));
    while (!this.#stopped && this.#output.desiredSize <= 0)
      await new Promise((resolve) => (this.#wake = () => resolve(undefined)));
    if (this.#stopped) throw this.#stopped.reason;
    if (failure) {
      const cause = codecError(this.kind, failure);
      throw Object.assign(new TypeError(cause.message, { cause }), { code: cause.code });
    }
    if (left && !more) throw trailingJunk();
    return more;
  }

  /** @param {unknown} chunk @param {number} flush */
  async #convert(chunk, flush) {
    try {
      for (let more = await this.#turn(bytesOf(chunk), flush); more;) more = await this.#turn(undefined, flush);
    } catch (error) {
      this.#stop(error);
      throw error;
    }
    if (!flush) return;
    this.codec.close();
    this.#output.close();
  }
}

class CompressionStream {
  #pair;

  /** @param {string} format */
  constructor(format) {
    this.#pair = new Pair('CompressionStream', format, true);
  }
  get readable() {
    return this.#pair.readable;
  }
  get writable() {
    return this.#pair.writable;
  }
}

class DecompressionStream {
  #pair;

  /** @param {string} format */
  constructor(format) {
    this.#pair = new Pair('DecompressionStream', format, false);
  }
  get readable() {
    return this.#pair.readable;
  }
  get writable() {
    return this.#pair.writable;
  }
}

for (const type of [CompressionStream, DecompressionStream]) {
  defineInterface(type);
  showAs(type, ['readable', 'writable']);
}

module.exports = { CompressionStream, DecompressionStream };
