// The HTTPParser of `_http_common`, with which libraries such as nock read messages that no socket brings.
const native = require('native:http_parser');
const { invalidArgType } = require('../../format/errors.js');
const { Buffer } = require('../lib/buffer.js');
const { parseError } = require('./errors.js');
const { METHODS } = require('./names.js');
const { MAX_HEADER_SIZE } = require('./settings.js');

/** A parser gives a method as its place in this list. */
const methods = [...METHODS];

class HTTPParser {
  static REQUEST = 1;
  static RESPONSE = 2;
  /** A library's callbacks are the properties with these numbers. */
  static kOnMessageBegin = 0;
  static kOnHeaders = 1;
  static kOnHeadersComplete = 2;
  static kOnBody = 3;
  static kOnMessageComplete = 4;
  static kOnExecute = 5;
  static kOnTimeout = 6;
  static kLenientNone = 0;
  static kLenientAll = 1023;

  /** @type {HttpParser | undefined} */
  #parser;

  /** @param {number} type @param {unknown} [_resource] @param {number} [maxHeadSize] @param {number} [leniency] */
  initialize(type, _resource, maxHeadSize, leniency) {
    const strictness = leniency ? native.LENIENT : native.STRICT;
    this.#parser = native.open(type === HTTPParser.RESPONSE, maxHeadSize || MAX_HEADER_SIZE, strictness);
  }

  /** @param {number} callback @param {unknown[]} args */
  #tell(callback, ...args) {
    return /** @type {any} */ (this)[callback]?.(...args);
  }

  /** @param {HttpParser} parser @param {HttpHead} head */
  #tellHead(parser, [first, text, major, minor, fields, flags]) {
    const line =
      typeof first === 'string'
        ? [methods.indexOf(first), text, undefined, undefined]
        : [undefined, undefined, first, text];
    const wishes = [native.UPGRADE, native.KEEP_ALIVE].map((flag) => (flags & flag) !== 0);
    this.#tell(HTTPParser.kOnMessageBegin);
    const answer = this.#tell(HTTPParser.kOnHeadersComplete, major, minor, fields, ...line, ...wishes);
    if (answer) parser.skipBody(answer === 2);
  }

  /** Returns how many of the bytes it used, or an error. @param {Uint8Array} view */
  execute(view) {
    if (!(view instanceof Uint8Array)) throw invalidArgType('buffer', ['Buffer', 'Uint8Array'], view);
    const parser = this.#parser;
    if (!parser) throw new TypeError('The parser is not initialized');
    parser.rewind();
    for (let event; (event = parser.next(view)) !== native.PARSED_ALL;) {
      if (typeof event !== 'number') {
        this.#tellHead(parser, event);
      } else if (event === native.PARSED_BODY) {
        const end = parser.offset();
        this.#tell(HTTPParser.kOnBody, Buffer.from(view.subarray(end - parser.bodySize(), end)));
      } else if (event === native.PARSED_MESSAGE) {
        const trailers = parser.trailers();
        if (trailers) this.#tell(HTTPParser.kOnHeaders, trailers, '');
        this.#tell(HTTPParser.kOnMessageComplete);
      } else {
        return event === native.PARSED_ERROR ? parseError(parser) : parser.offset();
      }
    }
    return view.length;
  }

  finish() {
    const event = this.#parser?.finish();
    if (event === native.PARSED_MESSAGE) this.#tell(HTTPParser.kOnMessageComplete);
    return this.#parser && event === native.PARSED_ERROR ? parseError(this.#parser) : undefined;
  }

  /** As in Node, a parser that was freed still works: libraries free theirs from inside its callbacks. */
  free() {}

  close() {
    this.#parser = undefined;
  }
}

module.exports = { HTTPParser, methods };
