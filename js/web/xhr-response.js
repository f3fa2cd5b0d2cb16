// What an XMLHttpRequest has received, as each `responseType` shows it.
const { blobOver, concatBytes } = require('../webapi/blob/blob.js');
const { HeaderList } = require('../webapi/fetch/header-list.js');
const { normalMimeType, parseMimeType } = require('../webapi/fetch/mime.js');

/** A byte order mark outranks the label. @param {Uint8Array} start @param {string} [label] */
function decoderFor([first, second, third], label) {
  const { TextDecoder } = require('../webapi/encoding/text.js');
  if (first === 0xff && second === 0xfe) label = 'utf-16le';
  else if (first === 0xfe && second === 0xff) label = 'utf-16be';
  else if (first === 0xef && second === 0xbb && third === 0xbf) label = 'utf-8';
  try {
    return new TextDecoder(label);
  } catch {
    return new TextDecoder();
  }
}

class Received {
  /** Those not yet made text. @type {Uint8Array[]} */
  #chunks = [];
  #text = '';
  /** @type {ReturnType<typeof decoderFor> | undefined} */
  #decoder;
  /** @type {unknown} */
  #value;
  size = 0;
  complete = false;

  /** @param {import('../webapi/fetch/response.js').Head} head */
  constructor({ status, statusText, url, rawHeaders }) {
    this.status = status;
    this.statusText = statusText;
    this.url = url;
    this.headers = new HeaderList(rawHeaders);
    this.headers.delete('set-cookie');
    this.headers.delete('set-cookie2');
    /** 0 if it is not known. */
    this.total = this.headers.get('content-encoding') ? 0 : Number(this.headers.get('content-length')) || 0;
  }

  /** @param {Uint8Array} chunk */
  add(chunk) {
    this.#chunks.push(chunk);
    this.size += chunk.length;
  }

  /** @param {string | null} override A MIME type. */
  text(override) {
    if (!this.#decoder && this.size < 3 && !this.complete && this.#chunks[0]?.[0] >= 0xef) return '';
    const bytes = concatBytes(this.#chunks.splice(0));
    if (!this.#decoder && !bytes.length) return '';
    /** @param {string | null} type */
    const charset = (type) => parseMimeType(type)?.parameters.get('charset');
    this.#decoder ??= decoderFor(bytes, charset(override) ?? charset(this.headers.get('content-type')));
    return (this.#text += this.#decoder.decode(bytes, { stream: !this.complete }));
  }

  /** @param {string | null} override @param {boolean} mayBeHtml */
  document(override, mayBeHtml) {
    const essence = parseMimeType(override ?? this.headers.get('content-type'))?.essence ?? '';
    if (!/[/+]xml$/.test(essence) && !(mayBeHtml && essence === 'text/html')) return null;
    return new (require('./dom/api/implementation.js').DOMParser)().parseFromString(this.text(override), essence);
  }

  /** Once it is complete. @param {string} type @param {string | null} override */
  value(type, override) {
    if (this.#value !== undefined) return this.#value;
    if (type === 'document') return (this.#value = this.document(override, true));
    const bytes = concatBytes(this.#chunks.splice(0));
    if (type === 'arraybuffer') return (this.#value = bytes.buffer);
    if (type === 'blob') {
      const [essence] = normalMimeType(override ?? this.headers.get('content-type')).split(';');
      return (this.#value = blobOver(bytes, essence || 'text/xml'));
    }
    try {
      return (this.#value = JSON.parse(decoderFor(new Uint8Array(0)).decode(bytes)));
    } catch {
      return (this.#value = null);
    }
  }
}

module.exports = { Received };
