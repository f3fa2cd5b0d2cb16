// Blob and File.
const { decode, encode, viewBytes } = require('../encoding/codec.js');
const { showAs } = require('../events/show.js');
const { platform } = require('../fetch/platform.js');
const { defineInterface, dictionary, INTERNAL, needArguments } = require('../interface.js');

/** A new array of them all. @param {Uint8Array[]} parts */
function concatBytes(parts) {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  parts.reduce((offset, part) => (whole.set(part, offset), offset + part.length), 0);
  return whole;
}

/** @param {unknown} given */
function typeFrom(given) {
  const type = `${given}`;
  return /[^ -~]/.test(type) ? '' : type.toLowerCase();
}

/** Rounds as Web IDL's [Clamp] does. @param {any} index */
function clamped(index) {
  const nearest = Math.round(+index);
  return nearest - index === 0.5 && nearest % 2 ? nearest - 1 : nearest;
}

/** Not a copy, so never to be changed. @type {(blob: Blob) => Uint8Array} */
let bytesOf;
/** @type {(value: unknown) => value is Blob} */
let isBlob;

class Blob {
  /** Its bytes, or other blobs' and its own parts until they are first needed. @type {Uint8Array | (Uint8Array | Blob)[]} */
  #content;
  #size = 0;
  #type;

  static {
    isBlob = (value) => typeof value === 'object' && value !== null && #content in value;
    // Joining late keeps `blob = new Blob([blob, more])` linear.
    bytesOf = (blob) => {
      if (!Array.isArray(blob.#content)) return blob.#content;
      /** @type {(Uint8Array | Blob)[]} */
      const pending = [blob];
      const parts = [];
      for (let part; (part = pending.pop());) {
        const content = isBlob(part) ? part.#content : part;
        if (Array.isArray(content)) for (let i = content.length; i--;) pending.push(content[i]);
        else parts.push(content);
      }
      return (blob.#content = parts.length === 1 ? parts[0] : concatBytes(parts));
    };
  }

  /** @param {any} [parts] @param {any} [options] */
  constructor(parts = [], options = undefined) {
    if (parts === INTERNAL) {
      this.#content = options.bytes;
      this.#size = options.bytes.length;
      this.#type = typeFrom(options.type);
      return;
    }
    if (Object(parts) !== parts || typeof parts[Symbol.iterator] !== 'function') {
      throw require('../../format/errors.js').codedError(
        TypeError,
        'ERR_INVALID_ARG_TYPE',
        'Value cannot be converted to sequence.',
      );
    }
    const { endings = 'transparent', type = '' } = dictionary(options, 'options');
    if (endings !== 'transparent' && endings !== 'native') {
      throw require('../../format/errors.js').invalidArgValue('options.endings', endings);
    }
    this.#type = typeFrom(type);
    this.#content = [];
    for (const part of parts) {
      const view = viewBytes(part);
      const own = isBlob(part)
        ? part
        : view
          ? new Uint8Array(view)
          : encode(endings === 'native' ? `${part}`.replace(/\r\n?/g, '\n') : `${part}`);
      const size = isBlob(own) ? own.#size : own.length;
      if (size) this.#content.push(own);
      this.#size += size;
    }
    if (this.#size >= 2 ** 31) throw new RangeError('A Blob must be smaller than 2 GiB');
  }

  get size() {
    return this.#size;
  }

  get type() {
    return this.#type;
  }

  /** @param {number} [start] @param {number} [end] @param {unknown} [type] */
  slice(start = 0, end = this.#size, type = '') {
    return blobOver(bytesOf(this).subarray(clamped(start), clamped(end)), type);
  }

  async #read() {
    await platform.beforeReading();
    return bytesOf(this);
  }

  async arrayBuffer() {
    return (await this.#read()).slice().buffer;
  }

  async bytes() {
    return (await this.#read()).slice();
  }

  async text() {
    return decode(await this.#read()).replace(/^\ufeff/, '');
  }

  stream() {
    return require('../streams/bytes.js').streamOfBytes(bytesOf(this));
  }
}

/** Takes over `bytes`. @param {Uint8Array} bytes @param {unknown} type */
const blobOver = (bytes, type) => new Blob(INTERNAL, { bytes, type });

class File extends Blob {
  #name;
  #lastModified;

  /** @param {any} parts @param {unknown} name @param {any} [options] */
  constructor(parts, name, options = undefined) {
    needArguments(arguments.length, 2, 'File constructor');
    super(parts, options);
    this.#name = `${name}`.toWellFormed();
    this.#lastModified = options?.lastModified === undefined ? Date.now() : Math.trunc(options.lastModified) || 0;
  }

  get name() {
    return this.#name;
  }

  get lastModified() {
    return this.#lastModified;
  }
}

defineInterface(Blob);
defineInterface(File);
showAs(Blob, ['size', 'type']);
showAs(File, ['size', 'type', 'name', 'lastModified']);

module.exports = { Blob, File, blobOver, bytesOf, concatBytes, isBlob };
