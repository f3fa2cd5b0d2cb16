// TextEncoder and TextDecoder.
const native = require('native:codec');
const { decode, encode, encodingId, joinBytes, viewBytes } = require('./codec.js');

const errors = () => require('../../format/errors.js');
const INSPECT = Symbol.for('nodejs.util.inspect.custom');
const NOTHING = new Uint8Array(0);

/** @param {unknown} options */
function checkOptions(options) {
  if (options != null && Object(options) !== options) throw errors().invalidArgType('options', 'Object', options);
}

class TextEncoder {
  get encoding() {
    return 'utf-8';
  }

  encode(text = '') {
    return encode(`${text}`);
  }

  /** @param {string} source @param {Uint8Array} target */
  encodeInto(source, target) {
    if (!(target instanceof Uint8Array)) throw errors().invalidArgType('dest', 'Uint8Array', target);
    // No character takes less than a byte, so the rest of a long text need not be converted.
    const text = `${source}`.slice(0, target.length + 1);
    const written = target.length && native.write(target, encodingId('utf8'), 0, target.length, text);
    return { read: written && decode(target.subarray(0, written)).length, written };
  }

  [INSPECT]() {
    return { encoding: this.encoding };
  }
}

class TextDecoder {
  #decoder;
  #fatal;
  #ignoreBOM;
  #begun = false;
  #unused = NOTHING;

  /** @param {{fatal?: boolean, ignoreBOM?: boolean}} [options] */
  constructor(label = 'utf-8', options = undefined) {
    const decoder = require('./decoders.js').decoderFor(`${label}`);
    if (!decoder) {
      throw errors().codedError(RangeError, 'ERR_ENCODING_NOT_SUPPORTED', `The "${label}" encoding is not supported`);
    }
    checkOptions(options);
    this.#decoder = decoder;
    this.#fatal = Boolean(options?.fatal);
    this.#ignoreBOM = Boolean(options?.ignoreBOM);
  }

  get encoding() {
    return this.#decoder.name;
  }

  get fatal() {
    return this.#fatal;
  }

  get ignoreBOM() {
    return this.#ignoreBOM;
  }

  /** @param {ArrayBufferLike | ArrayBufferView} [input] @param {{stream?: boolean}} [options] */
  decode(input = NOTHING, options = undefined) {
    checkOptions(options);
    const last = !options?.stream;
    const fresh = viewBytes(input);
    if (!fresh) throw errors().invalidArgType('input', ['SharedArrayBuffer', 'ArrayBuffer', 'ArrayBufferView'], input);

    const bytes = joinBytes(this.#unused, fresh);
    const [text, used, invalid] = this.#decoder.convert(bytes, last, this.#fatal);
    const marked = !this.#begun && !this.#ignoreBOM && text[0] === '\ufeff' && this.encoding.startsWith('utf-');
    this.#unused = used < bytes.length ? new Uint8Array(bytes.subarray(used)) : NOTHING;
    this.#begun = !last && (this.#begun || used > 0);
    if (invalid && this.#fatal) {
      const message = `The encoded data was not valid for encoding ${this.encoding}`;
      throw errors().codedError(TypeError, 'ERR_ENCODING_INVALID_ENCODED_DATA', message);
    }
    return marked ? text.slice(1) : text;
  }

  /** @param {number} depth @param {object} options */
  [INSPECT](depth, options) {
    return require('../../format/inspect/inspect.js').inspectAs(this, ['encoding', 'fatal', 'ignoreBOM'], depth, options);
  }
}

for (const { prototype, name } of [TextEncoder, TextDecoder]) {
  Object.defineProperty(prototype, Symbol.toStringTag, { value: name, configurable: true });
}

module.exports = { TextEncoder, TextDecoder };
