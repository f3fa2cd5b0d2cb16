// The Response class.
const { showAs } = require('../events/show.js');
const { defineInterface, dictionary, INTERNAL, needArguments } = require('../interface.js');
const { Body, defineBodyMembers, extractBody } = require('./body.js');

/** @typedef {import('./header-list.js').HeaderList} HeaderList */
/**
 * @typedef {object} Head An Exchange is one.
 * @property {number} status
 * @property {string} statusText
 * @property {string} url
 * @property {boolean} redirected
 * @property {string[]} rawHeaders
 * @property {(name: string) => string | null | undefined} [header]
 * @property {string} [type] If it was not fetched.
 */

/** @param {number} status */
const forbidsBody = (status) => status === 204 || status === 205 || status === 304 || status === 101;

/** @param {number} status @param {string[]} rawHeaders @returns {Head} */
const madeHead = (status, rawHeaders) => ({
  status,
  statusText: '',
  url: '',
  redirected: false,
  type: 'default',
  rawHeaders,
});

/** @type {(head: Head, body: Body | null) => Response} */
let responseWith;

class Response {
  /** @type {Head} */
  #head;
  /** @type {Body | null} */
  #body = null;
  /** Only if a script made it, and so may change them. @type {HeaderList | undefined} */
  #list;
  /** @type {object | undefined} */
  #headers;

  static {
    defineBodyMembers(this, (response) => response.#body);
    responseWith = (head, body) => {
      const response = new Response(INTERNAL, head);
      response.#body = body;
      return response;
    };
  }

  /** @param {unknown} [body] @param {any} [init] */
  constructor(body = null, init = undefined) {
    this.#head = init;
    if (body !== INTERNAL) this.#fill(init, body === null ? undefined : extractBody(body));
  }

  /** @param {unknown} init @param {[Body, string?]} [content] */
  #fill(init, content) {
    const { HeaderList, byteString } = require('./header-list.js');
    const { headers, status: given = 200, statusText: text = '' } = dictionary(init, 'init');
    const status = given & 0xffff;
    const statusText = byteString(text);
    if (status < 200 || status > 599)
      throw new RangeError('init["status"] must be in the range of 200 to 599, inclusive.');
    if (/[^\t -~\x80-\xff]/.test(statusText)) throw new TypeError('Invalid statusText');
    this.#head = { ...madeHead(status, []), statusText };
    this.#list = headers === undefined ? new HeaderList() : new HeaderList().fill(headers);
    if (!content) return;
    if (forbidsBody(status)) throw new TypeError(`Response constructor: Invalid response status code ${status}`);
    this.#body = content[0];
    this.#list.suggest('content-type', content[1]);
  }

  static error() {
    return responseWith({ ...madeHead(0, []), type: 'error' }, null);
  }

  /** @param {unknown} data @param {unknown} [init] */
  static json(data, init = undefined) {
    needArguments(arguments.length, 1, 'Response.json');
    const text = JSON.stringify(data);
    if (text === undefined) throw new TypeError('Value is not JSON serializable');
    const response = new Response(INTERNAL);
    response.#fill(init, [new Body(text), 'application/json']);
    return response;
  }

  /** @param {unknown} url @param {number} [status] */
  static redirect(url, status = 302) {
    needArguments(arguments.length, 1, 'Response.redirect');
    const location = require('./request-state.js').absoluteUrl(`${url}`, true);
    if (![301, 302, 303, 307, 308].includes(+status)) throw new RangeError(`Invalid status code ${status}`);
    return responseWith(madeHead(+status, ['location', location]), null);
  }

  get type() {
    return this.#head.type ?? 'basic';
  }
  get url() {
    return this.#head.url;
  }
  get redirected() {
    return this.#head.redirected;
  }
  get status() {
    return this.#head.status;
  }
  get ok() {
    const { status } = this.#head;
    return status >= 200 && status < 300;
  }
  get statusText() {
    return this.#head.statusText;
  }

  get headers() {
    if (this.#headers) return this.#headers;
    const { headersOf, headersOver } = require('./headers.js');
    return (this.#headers = this.#list ? headersOver(this.#list) : headersOf(this.#head));
  }

  clone() {
    if (this.#body?.unusable) throw new TypeError('Response.clone: Body has already been consumed.');
    const copy = responseWith(this.#head, this.#body?.clone() ?? null);
    copy.#list = this.#list?.clone();
    return copy;
  }
}

defineInterface(Response);
showAs(Response, ['status', 'statusText', 'headers', 'body', 'bodyUsed', 'ok', 'redirected', 'type', 'url']);

module.exports = { Response, forbidsBody, responseWith };
