// From a readable stream to an async iterator, and from any iterable to a stream.
const errors = require('../../format/errors.js');
const { ONE, invalidState } = require('./common.js');

const ASYNC_ITERATOR = Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}.prototype));

class StreamIterator {
  #lock;
  #preventCancel;
  #begun = false;
  /** Calls take turns. @type {Promise<any> | undefined} */
  #latest;

  /** @param {import('./source.js').Lock} lock @param {boolean} preventCancel */
  constructor(lock, preventCancel) {
    this.#lock = lock;
    this.#preventCancel = preventCancel;
  }

  /**
   * With none before it, a call acts at once, as in Node.
   * @param {(resolve: (result: unknown) => void, reject: (error: unknown) => void) => void} step
   */
  #inTurn(step) {
    const run = () => new Promise(step);
    const call = (this.#latest = this.#latest ? this.#latest.then(run, run) : run());
    const ended = () => this.#latest === call && (this.#latest = undefined);
    call.then(ended, ended);
    return call;
  }

  next() {
    const lock = this.#lock;
    if (!this.#begun) this.#latest ??= Promise.resolve(); // as in Node, a new source starts first
    this.#begun = true;
    return this.#inTurn((resolve, reject) => {
      const close = () => {
        lock.release();
        resolve({ done: true, value: undefined });
      };
      if (!lock.source) return close();
      lock.read({
        chunk: (value) => resolve({ done: false, value }),
        close,
        error(error) {
          lock.release();
          reject(error);
        },
      });
    });
  }

  /** @param {unknown} value */
  return(value) {
    return this.#inTurn((resolve, reject) => {
      const cancelled = this.#preventCancel ? undefined : this.#lock.source?.cancel(value);
      this.#lock.release();
      if (cancelled) cancelled.then(() => resolve({ done: true, value }), reject);
      else resolve({ done: true, value });
    });
  }
}

Object.setPrototypeOf(StreamIterator.prototype, ASYNC_ITERATOR);

/** @param {import('./source.js').Lock} lock @param {boolean} preventCancel */
const iteratorOver = (lock, preventCancel) => new StreamIterator(lock, preventCancel);

/** @param {any} result @param {string} name */
function checked(result, name) {
  if (Object(result) === result) return result;
  throw invalidState(`The promise returned by the iterator.${name}() method must fulfill with an object`);
}

/** @param {any} iterable @param {(value: any) => unknown} [convert] */
function sourceFrom(iterable, convert = (value) => value) {
  const isAsync = iterable?.[Symbol.asyncIterator] != null;
  const open = iterable?.[isAsync ? Symbol.asyncIterator : Symbol.iterator];
  if (typeof open !== 'function') {
    throw errors.codedError(TypeError, 'ERR_ARG_NOT_ITERABLE', `${errors.describeValue(iterable)} must be iterable`);
  }
  const iterator = open.call(iterable);
  if (Object(iterator) !== iterator) throw invalidState('The iterator method must return an object');

  const { ValueSource } = require('./value-source.js');
  /** @type {InstanceType<typeof ValueSource>} */
  const source = new ValueSource(
    {
      async pull() {
        const { done, value } = checked(await iterator.next(), 'next');
        if (done) source.close();
        else source.enqueue(convert(isAsync ? value : await value));
      },
      async cancel(reason) {
        if (iterator.return != null) checked(await iterator.return(reason), 'return');
      },
    },
    { mark: 0, size: ONE },
  );
  return source;
}

module.exports = { iteratorOver, sourceFrom };
