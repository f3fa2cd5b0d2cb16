// A readable stream of any values, and its controller.
const { showAs } = require('../events/show.js');
const { defineInterface, INTERNAL, refuseScripts } = require('../interface.js');
const { SizedQueue, invalidState } = require('./common.js');
const { Source } = require('./source.js');

class ValueSource extends Source {
  #queue = new SizedQueue();
  #size;

  /**
   * @param {import('./source.js').Steps} steps
   * @param {import('./common.js').Strategy} strategy
   */
  constructor(steps, { mark, size }) {
    super(steps, mark);
    this.#size = size;
    this.controller = new ReadableStreamDefaultController(INTERNAL, this);
  }

  get queued() {
    return this.#queue.total;
  }

  clear() {
    this.#queue.clear();
  }

  /** @param {import('./source.js').Read} read */
  serve(read) {
    if (!this.#queue.entries.length) {
      this.lock?.reads.push(read);
      this.pull();
      return;
    }
    const chunk = this.#queue.shift();
    if (this.closing && !this.#queue.entries.length) this.finish();
    else this.pull();
    read.chunk(chunk);
  }

  /** @param {unknown} chunk */
  enqueue(chunk) {
    if (!this.isOpen) return;
    if (this.waiting) {
      this.lock?.reads.shift().chunk(chunk);
    } else {
      const size = this.#size;
      try {
        this.#queue.push(chunk, size(chunk));
      } catch (error) {
        this.fail(error);
        throw error;
      }
    }
    this.pull();
  }

  close() {
    if (!this.isOpen) return;
    this.closing = true;
    if (!this.#queue.entries.length) this.finish();
  }
}

class ReadableStreamDefaultController {
  /** @type {ValueSource} */
  #source;

  /** @param {unknown} [key] @param {any} [source] */
  constructor(key = undefined, source = undefined) {
    refuseScripts(key);
    this.#source = source;
  }

  get desiredSize() {
    return this.#source.desiredSize;
  }

  close() {
    if (!this.#source.isOpen) throw invalidState('Controller is already closed');
    this.#source.close();
  }

  /** @param {unknown} [chunk] */
  enqueue(chunk = undefined) {
    if (!this.#source.isOpen) throw invalidState('Controller is already closed');
    this.#source.enqueue(chunk);
  }

  /** @param {unknown} [error] */
  error(error = undefined) {
    this.#source.fail(error);
  }
}

defineInterface(ReadableStreamDefaultController);
showAs(ReadableStreamDefaultController, []);

module.exports = { ValueSource, ReadableStreamDefaultController };
