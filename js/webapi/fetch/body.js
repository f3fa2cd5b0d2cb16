// The body of a request or response. It becomes a stream only if a script asks for one.

/** @typedef {import('native:fetch').Exchange} Exchange */

const codec = () => require('../encoding/codec.js');
const streams = () => require('./body-stream.js');

class Body {
  /**
   * @param {string | Uint8Array | undefined} data Never changed, so it can be shared.
   * @param {Exchange} [exchange] If it is still to come from the network.
   * @param {any} [stream]
   */
  constructor(data, exchange, stream) {
    this.data = data;
    this.exchange = exchange;
    this.stream = stream;
    /** Whether it has been read by some way other than `stream`. */
    this.taken = false;
  }

  get used() {
    return this.taken || (this.stream !== undefined && streams().isDisturbed(this.stream));
  }

  get unusable() {
    return this.taken || (this.stream !== undefined && (this.used || this.stream.locked));
  }

  get bytes() {
    return typeof this.data === 'string' ? codec().encode(this.data) : this.data;
  }

  asStream() {
    return (this.stream ??= streams().streamFor(this));
  }

  /** Gives its content to a new body. */
  move() {
    const moved = new Body(this.data, this.exchange, this.data === undefined ? this.stream : undefined);
    if (this.stream && !moved.stream) streams().spend(this.stream);
    this.data = this.exchange = this.stream = undefined;
    this.taken = true;
    return moved;
  }

  clone() {
    if (this.data !== undefined) return new Body(this.data);
    const [mine, other] = streams().split(this.asStream());
    this.stream = mine;
    return new Body(undefined, undefined, other);
  }

  /**
   * @template T
   * @param {boolean} asText
   * @param {(content: any) => T} convert Is given text, or bytes that it may keep.
   * @returns {Promise<T>}
   */
  consume(asText, convert) {
    if (this.unusable) throw new TypeError('Body is unusable: Body has already been read');
    const { exchange, stream } = this;
    this.taken = true;
    if (!exchange || stream) return this.#gather(asText).then(convert);
    return new Promise((resolve, reject) => {
      /** @param {unknown} content */
      function answer(content) {
        try {
          resolve(convert(content));
        } catch (error) {
          reject(error);
        }
      }
      exchange.collect(asText, answer, reject);
    });
  }

  /** @param {boolean} asText */
  async #gather(asText) {
    const { data, stream } = this;
    const pending = data === undefined ? streams().gather(stream) : stream && streams().spend(stream);
    await require('./platform.js').platform.beforeReading();
    const content = data ?? (await pending);
    if (!asText) return content === data && typeof data !== 'string' ? content.slice() : (this.bytes ?? content);
    const text = typeof content === 'string' ? content : codec().decode(content);
    return text.charCodeAt(0) === 0xfeff ? text.slice(1) : text;
  }
}

/**
 * What a script gave as a body, and the content type that it implies.
 * @param {any} value
 * @returns {[Body, string?]}
 */
function extractBody(value) {
  if (Object(value) !== value) return [new Body(`${value}`.toWellFormed()), 'text/plain;charset=UTF-8'];
  const bytes = codec().viewBytes(value);
  if (bytes) return [new Body(new Uint8Array(bytes))];
  // The tag saves loading a class only to find that this is none of it.
  const tag = value[Symbol.toStringTag];
  if (tag === 'URLSearchParams') return [new Body(`${value}`), 'application/x-www-form-urlencoded;charset=UTF-8'];
  const entries = tag === 'FormData' && require('./form-data.js').entriesOf(value);
  if (entries) {
    const form = require('./form-body.js').writeMultipart(entries);
    return [new Body(form.bytes), form.type];
  }
  const blobs = require('../blob/blob.js');
  if (blobs.isBlob(value)) return [new Body(blobs.bytesOf(value)), value.type];
  if (typeof value[Symbol.asyncIterator] !== 'function') return extractBody(`${value}`);
  return [new Body(undefined, undefined, streams().adopt(value))];
}

/** @template T @param {T} value */
const same = (value) => value;
const { parse } = JSON;

/**
 * Gives a class the members that read its body.
 * @param {Function} Class
 * @param {(object: any) => Body | null} bodyOf
 */
function defineBodyMembers(Class, bodyOf) {
  /** @template T @param {object} object @param {boolean} asText @param {(content: any) => T} convert */
  function consume(object, asText, convert) {
    try {
      return (bodyOf(object) ?? new Body('')).consume(asText, convert);
    } catch (error) {
      return Promise.reject(error);
    }
  }
  /** @param {any} object @returns {string | null} */
  const typeOf = (object) => object.headers.get('content-type');

  const members = {
    get body() {
      return bodyOf(this)?.asStream() ?? null;
    },
    get bodyUsed() {
      return bodyOf(this)?.used ?? false;
    },
    arrayBuffer() {
      return consume(this, false, (bytes) => bytes.buffer);
    },
    blob() {
      return consume(this, false, (bytes) =>
        require('../blob/blob.js').blobOver(bytes, require('./mime.js').normalMimeType(typeOf(this))),
      );
    },
    bytes() {
      return consume(this, false, same);
    },
    formData() {
      return consume(this, false, (bytes) => require('./form-body.js').readForm(bytes, typeOf(this)));
    },
    json() {
      return consume(this, true, parse);
    },
    text() {
      return consume(this, true, same);
    },
  };
  Object.defineProperties(Class.prototype, Object.getOwnPropertyDescriptors(members));
}

module.exports = { Body, defineBodyMembers, extractBody };
