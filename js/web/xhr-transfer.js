// One send() of an XMLHttpRequest: it gets the response and reports it, each step from a task.
const native = require('native:fetch');
const { inTask } = require('../webapi/fetch/fetch.js');
const { wireHeaders } = require('../webapi/fetch/prepare.js');
const { isRemote } = require('../webapi/fetch/request-state.js');

/**
 * @typedef {object} Steps None is called after the transfer has been stopped.
 * @property {(head: import('../webapi/fetch/response.js').Head) => void} response
 * @property {(chunk: Uint8Array) => void} chunk
 * @property {() => void} end
 * @property {(error: any) => void} error
 */

class Transfer {
  /** @type {native.Exchange | undefined} */
  #exchange;
  #stopped = false;
  #steps;

  /** @param {Steps} steps */
  constructor(steps) {
    this.#steps = steps;
  }

  /** @param {import('../webapi/fetch/request-state.js').RequestState} request @param {boolean} blocking */
  start(request, blocking) {
    const { url, method, headers, body } = request;
    /** @param {() => void} step */
    const later = (step) => (blocking ? step() : inTask(() => this.#stopped || step()));
    try {
      if (isRemote(url)) {
        const send = blocking ? native.sendAndWait : native.send;
        this.#exchange = send(url, method, wireHeaders(request), body?.data, 0, this.#onResponse, this.#onError);
        return;
      }
      const { head, bytes } = require('../webapi/fetch/local.js').answerLocally(url, method, headers);
      later(() => {
        if (url.startsWith('data:')) head.rawHeaders.push('content-length', `${bytes.length}`);
        this.#steps.response(head);
        if (!this.#stopped && bytes.length && method !== 'HEAD') this.#steps.chunk(bytes);
        if (!this.#stopped) this.#steps.end();
      });
    } catch (error) {
      later(() => this.#onError(error));
    }
  }

  /** @param {native.Exchange} exchange */
  #onResponse = (exchange) => {
    this.#exchange = exchange;
    this.#steps.response(exchange);
    this.#read();
  };

  #read() {
    if (!this.#stopped) this.#exchange?.read(this.#onChunk, this.#onError);
  }

  /** @param {Uint8Array | undefined} chunk */
  #onChunk = (chunk) => {
    if (!chunk) return this.#steps.end();
    this.#steps.chunk(chunk);
    this.#read();
  };

  /** @param {unknown} error */
  #onError = (error) => {
    if (!this.#stopped) this.#steps.error(error);
  };

  stop() {
    this.#stopped = true;
    this.#exchange?.abort(undefined);
  }
}

module.exports = { Transfer };
