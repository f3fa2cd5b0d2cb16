// `for await` over a Readable. A generator would take two promise jobs for each chunk, and Node takes one.
const { validateObject } = require('../../format/validate.js');
const { bothErrors } = require('./errors.js');
const { finished } = require('./finished.js');
const { dispose } = require('./lifecycle.js');

/** @typedef {IteratorResult<unknown, unknown>} Step */

class Chunks {
  #destroyOnReturn;
  /** Set by the first next(). @type {(() => void) | undefined} */
  #unwatch;
  /** Ends the wait for news from the stream. @type {(() => void) | undefined} */
  #wake;
  /** The latest request, while any is unanswered. @type {Promise<Step> | undefined} */
  #pending;
  /** @type {unknown} */
  #failure;
  #over = false;
  #closed = false;

  /** @param {any} stream @param {boolean} destroyOnReturn */
  constructor(stream, destroyOnReturn) {
    this.stream = stream;
    this.#destroyOnReturn = destroyOnReturn;
  }

  #onNews = () => {
    if (this.#wake) Promise.resolve().then(this.#wake);
    this.#wake = undefined;
  };

  #open() {
    this.stream.on('readable', this.#onNews);
    return finished(this.stream, { writable: false }, (/** @type {unknown} */ error) => {
      this.#over = true;
      this.#failure = error;
      this.#onNews();
    });
  }

  #close() {
    const wasOpen = this.#unwatch && !this.#closed;
    this.#closed = true;
    if (!wasOpen) return;
    const destroys = this.#failure || this.#destroyOnReturn;
    if (destroys && (!this.#over || this.stream._readableState.autoDestroy)) return dispose(this.stream);
    this.stream.off('readable', this.#onNews);
    this.#unwatch?.();
  }

  /** @param {unknown} error @returns {never} */
  #fail(error) {
    this.#over = true;
    this.#failure = bothErrors(this.#failure, error);
    this.#close();
    throw this.#failure;
  }

  /** The next step if there is one yet. @returns {Step | Promise<Step> | undefined} */
  #poll() {
    if (this.#closed) return { done: true, value: undefined };
    this.#unwatch ??= this.#open();
    const chunk = this.stream.destroyed ? null : this.stream.read();
    if (typeof chunk?.then === 'function')
      return Promise.resolve(chunk).then(
        (value) => ({ done: false, value }),
        (error) => this.#fail(error),
      );
    if (chunk !== null) return { done: false, value: chunk };
    if (this.#failure) this.#fail(this.#failure);
    if (this.#over) return (this.#close(), { done: true, value: undefined });
  }

  /**
   * Tries `attempt` now, or behind earlier requests, and again on each piece of news until it gives a step.
   * @param {() => Step | Promise<Step> | undefined} attempt
   */
  #request(attempt) {
    const earlier = this.#pending;
    /** @type {PromiseWithResolvers<Step>} */
    const { promise, resolve, reject } = Promise.withResolvers();
    const serve = () => {
      try {
        const step = attempt();
        if (!step) return void (this.#wake = serve);
        resolve(step);
      } catch (error) {
        reject(error);
      }
      if (this.#pending === promise) this.#pending = undefined;
    };
    this.#pending = promise;
    if (earlier) earlier.then(serve, serve);
    else serve();
    return promise;
  }

  next() {
    return this.#request(() => this.#poll());
  }

  /** @param {unknown} value */
  return(value) {
    return this.#request(() => (this.#close(), { done: true, value }));
  }

  /** @param {unknown} error */
  throw(error) {
    return this.#request(() => this.#fail(error));
  }
}

const asyncGenerator = Object.getPrototypeOf(async function* () {}).prototype;
Object.setPrototypeOf(Chunks.prototype, Object.getPrototypeOf(asyncGenerator));

/** @param {any} stream @param {{destroyOnReturn?: boolean}} [options] @returns {any} */
function iterate(stream, options = {}) {
  validateObject(options, 'options');
  return new Chunks(stream, options.destroyOnReturn !== false);
}

module.exports = { iterate };
