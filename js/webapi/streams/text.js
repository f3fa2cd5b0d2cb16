// Streams that turn text into bytes and back.
const { TextDecoder, TextEncoder } = require('../encoding/text.js');
const { showAs } = require('../events/show.js');
const { defineInterface } = require('../interface.js');
const { TransformStream } = require('./transform.js');

/** @param {(chunk: any) => {length: number}} convert @param {() => {length: number}} rest */
function converting(convert, rest) {
  /** @param {any} controller @param {{length: number}} output */
  const pass = (controller, output) => void (output.length && controller.enqueue(output));
  return new TransformStream({
    transform: (/** @type {unknown} */ chunk, /** @type {unknown} */ controller) => pass(controller, convert(chunk)),
    flush: (/** @type {unknown} */ controller) => pass(controller, rest()),
  });
}

class TextEncoderStream {
  #encoder = new TextEncoder();
  /** The first half of a surrogate pair that a chunk ended with. */
  #half = '';
  #pair = converting(
    (chunk) => {
      const text = `${this.#half}${chunk}`;
      this.#half = text.charCodeAt(text.length - 1) >> 10 === 0xd800 >> 10 ? text.slice(-1) : '';
      return this.#encoder.encode(this.#half ? text.slice(0, -1) : text);
    },
    () => this.#encoder.encode(this.#half),
  );

  get encoding() {
    return this.#encoder.encoding;
  }
  get readable() {
    return this.#pair.readable;
  }
  get writable() {
    return this.#pair.writable;
  }
}

class TextDecoderStream {
  #decoder;
  #pair;

  /** @param {string} [encoding] @param {any} [options] */
  constructor(encoding = 'utf-8', options = undefined) {
    const decoder = (this.#decoder = new TextDecoder(encoding, options));
    this.#pair = converting(
      (chunk) => decoder.decode(chunk ?? null, { stream: true }),
      () => decoder.decode(),
    );
  }

  get encoding() {
    return this.#decoder.encoding;
  }
  get fatal() {
    return this.#decoder.fatal;
  }
  get ignoreBOM() {
    return this.#decoder.ignoreBOM;
  }
  get readable() {
    return this.#pair.readable;
  }
  get writable() {
    return this.#pair.writable;
  }
}

defineInterface(TextEncoderStream);
defineInterface(TextDecoderStream);
showAs(TextEncoderStream, ['encoding', 'readable', 'writable']);
showAs(TextDecoderStream, ['encoding', 'fatal', 'ignoreBOM', 'readable', 'writable']);

module.exports = { TextEncoderStream, TextDecoderStream };
