// XMLHttpRequest: its states and events, in Chromium's order.
const { BUFFER_LIMIT, isToken } = require('native:fetch');
const host = require('native:host');
const { after } = require('native:schedule');
const { Event } = require('../webapi/events/event.js');
const { ProgressEvent } = require('../webapi/events/kinds.js');
const { EventTarget, defineHandlers, listenersOf, run } = require('../webapi/events/target.js');
const { extractBody } = require('../webapi/fetch/body.js');
const { HeaderList, byteString, checkValue } = require('../webapi/fetch/header-list.js');
const { checkMethod, parseUrl } = require('../webapi/fetch/request-state.js');
const { defineInterface, INTERNAL, needArguments, refuseScripts } = require('../webapi/interface.js');
const { exception } = require('./exception.js');
const { Received } = require('./xhr-response.js');
const { Transfer } = require('./xhr-transfer.js');

const STATES = { UNSENT: 0, OPENED: 1, HEADERS_RECEIVED: 2, LOADING: 3, DONE: 4 };
const { UNSENT, OPENED, HEADERS_RECEIVED, LOADING, DONE } = STATES;
const PROGRESS_TYPES = ['loadstart', 'progress', 'abort', 'error', 'load', 'timeout', 'loadend'];
const PROGRESS_GAP_MS = 50;
/** Headers that frame the message. A browser ignores them, and so do we. */
const NOT_FOR_SCRIPTS = /^(?:content-length|transfer-encoding|connection|keep-alive|upgrade|expect|host|te|trailer)$/i;

/** @param {string} message */
const wrongState = (message) => exception('InvalidStateError', message);

/** A check's TypeError as the DOMException that XMLHttpRequest has for it. @template T @param {string} text @param {(text: string) => T} check */
function inSyntax(text, check) {
  try {
    return check(text);
  } catch (error) {
    throw exception(isToken(text) ? 'SecurityError' : 'SyntaxError', /** @type {Error} */ (error).message);
  }
}

class XMLHttpRequestEventTarget extends EventTarget {
  /** @param {unknown} [key] */
  constructor(key = undefined) {
    refuseScripts(key);
    super();
  }
}

class XMLHttpRequestUpload extends XMLHttpRequestEventTarget {}

class XMLHttpRequest extends XMLHttpRequestEventTarget {
  #state = UNSENT;
  #request = { url: '', method: '', headers: new HeaderList(), blocking: false, login: '' };
  /** From send() until the end. @type {Transfer | undefined} */
  #transfer;
  /** @type {Received | undefined} */
  #received;
  #upload = new XMLHttpRequestUpload(INTERNAL);
  /** The size of the body, while `upload` has events to come. @type {number | undefined} */
  #uploading;
  #responseType = '';
  /** @type {string | null} */
  #mimeType = null;
  #withCredentials = false;
  #timeout = 0;
  #sentAt = 0;
  /** @type {Scheduled | undefined} */
  #deadline;
  /** While progress events are held back. @type {Scheduled | undefined} */
  #gap;
  #reported = 0;

  constructor() {
    super(INTERNAL);
  }

  // ---- Events ----

  /** @param {number} state @param {boolean} fromTask */
  #enter(state, fromTask) {
    this.#state = state;
    run(this, new Event('readystatechange'), true, fromTask);
  }

  /** @param {object} target @param {string[]} types @param {boolean} fromTask */
  #tell(target, types, fromTask, loaded = 0, total = 0) {
    for (const type of types) {
      run(target, new ProgressEvent(type, { lengthComputable: total > 0, loaded, total }), true, fromTask);
    }
  }

  /** @param {string[]} types @param {boolean} fromTask @param {boolean} whole */
  #endUpload(types, fromTask, whole) {
    const size = this.#uploading;
    this.#uploading = undefined;
    if (size !== undefined) this.#tell(this.#upload, types, fromTask, whole ? size : 0, whole ? size : 0);
  }

  /** @param {Received} received */
  #reportProgress(received) {
    if (received.size === this.#reported) return;
    this.#reported = received.size;
    if (!received.complete) this.#enter(LOADING, true);
    this.#tell(this, ['progress'], true, this.#received?.size, this.#received?.total);
  }

  /** @param {Received} received */
  #paceProgress(received) {
    if (this.#gap || received.size === this.#reported) return;
    this.#gap = after(PROGRESS_GAP_MS, () => {
      this.#gap = undefined;
      this.#paceProgress(received);
    });
    this.#reportProgress(received);
  }

  #stop() {
    this.#transfer?.stop();
    this.#deadline?.close();
    this.#gap?.close();
    this.#transfer = this.#deadline = this.#gap = undefined;
  }

  /** @param {'abort' | 'error' | 'timeout'} type @param {boolean} fromTask */
  #fail(type, fromTask) {
    this.#stop();
    this.#received = undefined;
    this.#enter(DONE, fromTask);
    this.#endUpload([type, 'loadend'], fromTask, false);
    this.#tell(this, [type, 'loadend'], fromTask);
  }

  /** @param {Received} received @param {boolean} fromTask */
  #finish(received, fromTask) {
    this.#stop();
    received.complete = true;
    this.#state = DONE;
    if (fromTask) this.#reportProgress(received);
    if (this.#received === received) this.#enter(DONE, fromTask);
    if (this.#received === received) this.#tell(this, ['load', 'loadend'], fromTask, received.size, received.total);
  }

  #armDeadline() {
    this.#deadline?.close();
    if (!this.#transfer || !this.#timeout) return;
    this.#deadline = after(Math.max(1, this.#sentAt + this.#timeout - host.now()), () => this.#fail('timeout', true));
  }

  // ---- Sending ----

  /** @param {unknown} method @param {unknown} url @param {unknown[]} rest Whether it is async, a user and a password. */
  open(method, url, ...rest) {
    needArguments(arguments.length, 2, 'open');
    const checked = inSyntax(byteString(method), checkMethod);
    const parts = parseUrl(`${url}`);
    if (!parts) throw exception('SyntaxError', `Invalid URL: ${url}`);
    const blocking = rest.length > 0 && !rest[0];
    if (blocking && this.#timeout)
      throw exception('InvalidAccessError', 'Synchronous requests must not set a timeout.');
    const { percentDecode } = require('../webapi/url/percent.js');
    const [user, password] = [rest[1] ?? percentDecode(parts.username), rest[2] ?? percentDecode(parts.password)];
    parts.username = parts.password = '';

    this.#stop();
    this.#received = this.#uploading = undefined;
    this.#request = {
      url: parts.href,
      method: checked,
      headers: new HeaderList(),
      blocking,
      login: user || password ? `${user}:${password}` : '',
    };
    if (this.#state !== OPENED) this.#enter(OPENED, false);
  }

  get #unsent() {
    if (this.#state !== OPENED || this.#transfer) throw wrongState("The object's state must be OPENED.");
    return this.#request;
  }

  /** @param {unknown} name @param {unknown} value */
  setRequestHeader(name, value) {
    needArguments(arguments.length, 2, 'setRequestHeader');
    const [key, text] = [byteString(name), byteString(value)];
    const { headers } = this.#unsent;
    if (!isToken(key)) throw exception('SyntaxError', `'${key}' is not a valid HTTP header field name.`);
    const checked = inSyntax(text, (given) => checkValue(given, 'append'));
    if (!NOT_FOR_SCRIPTS.test(key)) headers.append(key, checked);
  }

  /** @param {any} [content] */
  send(content = null) {
    const { url, method, headers, blocking, login } = this.#unsent;
    const given = content?.[Symbol.asyncIterator] ? `${content}` : content;
    const [body = null, type] = given === null || method === 'GET' || method === 'HEAD' ? [] : extractBody(given);
    headers.suggest('content-type', type);
    if (login) {
      const { decode, encode } = require('../webapi/encoding/codec.js');
      headers.suggest('authorization', `Basic ${decode(encode(login), 'base64')}`);
    }
    const request = { url, method, headers, body, signal: null, settings: {} };
    if (blocking) return this.#sendAndWait(request);

    /** @type {Received} */
    let received;
    const transfer = new Transfer({
      response: (head) => {
        this.#endUpload(['progress', 'load', 'loadend'], true, true);
        if (this.#transfer !== transfer) return;
        received = this.#received = new Received(head);
        this.#enter(HEADERS_RECEIVED, true);
      },
      chunk: (chunk) => {
        received.add(chunk);
        if (received.size > BUFFER_LIMIT) this.#fail('error', true);
        else this.#paceProgress(received);
      },
      end: () => this.#finish(received, true),
      error: (error) => {
        // The event has no room for a reason, so it goes where a browser puts it.
        host.write(2, `XMLHttpRequest to ${url} failed: ${(error.cause ?? error).message}\n`);
        this.#fail('error', true);
      },
    });
    this.#transfer = transfer;
    this.#reported = 0;
    const isWatched = PROGRESS_TYPES.some((each) => listenersOf(this.#upload, each).length);
    this.#uploading = (isWatched && body?.bytes?.length) || undefined;
    this.#tell(this, ['loadstart'], false);
    if (this.#transfer === transfer && this.#uploading)
      this.#tell(this.#upload, ['loadstart'], false, 0, this.#uploading);
    if (this.#transfer !== transfer) return;
    this.#sentAt = host.now();
    this.#armDeadline();
    transfer.start(request, false);
  }

  /** @param {import('../webapi/fetch/request-state.js').RequestState} request */
  #sendAndWait(request) {
    /** @type {any} */
    let received;
    /** @type {any} */
    let failure;
    new Transfer({
      response: (head) => (received = new Received(head)),
      chunk: (chunk) => received.add(chunk),
      end() {},
      error: (error) => (failure = error),
    }).start(request, true);
    if (failure) {
      this.#state = DONE;
      throw exception('NetworkError', `Failed to load '${request.url}': ${(failure.cause ?? failure).message}`);
    }
    this.#finish((this.#received = received), false);
  }

  abort() {
    if (this.#transfer) this.#fail('abort', false);
    if (this.#state !== DONE) return;
    this.#state = UNSENT;
    this.#received = undefined;
  }

  // ---- Settings ----

  get readyState() {
    return this.#state;
  }

  get upload() {
    return this.#upload;
  }

  get timeout() {
    return this.#timeout;
  }

  set timeout(milliseconds) {
    if (this.#request.blocking) throw exception('InvalidAccessError', 'Synchronous requests must not set a timeout.');
    this.#timeout = milliseconds >>> 0;
    this.#armDeadline();
  }

  /** There are no stored credentials for it to add. */
  get withCredentials() {
    return this.#withCredentials;
  }

  set withCredentials(value) {
    if (this.#state > OPENED || this.#transfer) throw wrongState('The value may only be set before sending.');
    this.#withCredentials = Boolean(value);
  }

  get responseType() {
    return this.#responseType;
  }

  set responseType(given) {
    const type = `${given}`;
    if (!['', 'arraybuffer', 'blob', 'document', 'json', 'text'].includes(type)) return;
    if (this.#state >= LOADING) throw wrongState('The response type cannot be set if the state is LOADING or DONE.');
    this.#responseType = type;
  }

  /** @param {unknown} type */
  overrideMimeType(type) {
    if (this.#state >= LOADING) throw wrongState('MimeType cannot be overridden when the state is LOADING or DONE.');
    this.#mimeType = `${type}`;
  }

  // ---- The response ----

  get status() {
    return this.#received?.status ?? 0;
  }

  get statusText() {
    return this.#received?.statusText ?? '';
  }

  get responseURL() {
    return this.#received?.url ?? '';
  }

  /** @param {unknown} name */
  getResponseHeader(name) {
    return this.#received?.headers.get(byteString(name).toLowerCase()) ?? null;
  }

  getAllResponseHeaders() {
    return this.#received?.headers.sorted.map(([name, value]) => `${name}: ${value}\r\n`).join('') ?? '';
  }

  get #wantsText() {
    return this.#responseType === '' || this.#responseType === 'text';
  }

  get response() {
    if (this.#wantsText) return this.responseText;
    return this.#received?.complete ? this.#received.value(this.#responseType, this.#mimeType) : null;
  }

  get responseXML() {
    if (this.#responseType === 'document') return this.response;
    if (this.#responseType) throw wrongState(`There is no document when 'responseType' is '${this.#responseType}'.`);
    return this.#received?.complete ? this.#received.document(this.#mimeType, false) : null;
  }

  get responseText() {
    if (!this.#wantsText) throw wrongState(`There is no text when 'responseType' is '${this.#responseType}'.`);
    return this.#received?.text(this.#mimeType) ?? '';
  }
}

defineHandlers(XMLHttpRequestEventTarget.prototype, PROGRESS_TYPES);
defineHandlers(XMLHttpRequest.prototype, ['readystatechange']);
defineInterface(XMLHttpRequestEventTarget);
defineInterface(XMLHttpRequestUpload);
defineInterface(XMLHttpRequest, STATES);

module.exports = { XMLHttpRequest, XMLHttpRequestEventTarget, XMLHttpRequestUpload };
