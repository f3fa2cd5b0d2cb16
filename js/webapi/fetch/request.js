// The Request class.
const { showAs } = require('../events/show.js');
const { defineInterface, INTERNAL, needArguments } = require('../interface.js');
const { defineBodyMembers } = require('./body.js');
const { readRequest } = require('./request-state.js');

/** @typedef {import('./request-state.js').RequestState} RequestState */

const DEFAULTS = {
  destination: '',
  referrer: 'about:client',
  referrerPolicy: '',
  mode: 'cors',
  credentials: 'same-origin',
  cache: 'default',
  redirect: 'follow',
  integrity: '',
  keepalive: false,
  isReloadNavigation: false,
  isHistoryNavigation: false,
};

/** @type {(value: object) => RequestState | undefined} */
let stateOf;

class Request {
  /** @type {RequestState} */
  #state;
  /** @type {object | undefined} */
  #headers;
  /** @type {object | undefined} */
  #signal;

  static {
    stateOf = (value) => (#state in value ? value.#state : undefined);
    defineBodyMembers(this, (request) => request.#state.body);
    for (const [key, usual] of Object.entries({ ...DEFAULTS, duplex: 'half' })) {
      Object.defineProperty(this.prototype, key, {
        /** @this {Request} */
        get() {
          return this.#state.settings[key] ?? usual;
        },
        configurable: true,
      });
    }
  }

  /** @param {unknown} input @param {any} [init] */
  constructor(input, init = undefined) {
    needArguments(arguments.length, 1, 'Request constructor');
    this.#state = input === INTERNAL ? init : readRequest(input, init);
  }

  get method() {
    return this.#state.method;
  }

  get url() {
    return this.#state.url;
  }

  get headers() {
    return (this.#headers ??= require('./headers.js').headersOver(this.#state.headers));
  }

  get signal() {
    const { signal } = this.#state;
    return (this.#signal ??= require('../events/abort.js').AbortSignal.any(signal ? [signal] : []));
  }

  clone() {
    const { body, headers } = this.#state;
    if (body?.unusable) throw new TypeError('unusable');
    return new Request(INTERNAL, { ...this.#state, headers: headers.clone(), body: body?.clone() ?? null });
  }
}

defineInterface(Request);
showAs(Request, ['method', 'url', 'headers', ...Object.keys(DEFAULTS), 'signal']);

module.exports = { Request, stateOf };
