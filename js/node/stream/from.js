// Readable.from(): a stream of what an iterable yields.
const { nextTick } = require('native:schedule');
const { invalidArgType } = require('../../format/errors.js');
const { Buffer } = require('../lib/buffer.js');
const { bothErrors, streamError } = require('./errors.js');
const { isAsyncIterable, isIterable } = require('./status.js');

/** Lets a generator run its `catch` and `finally` blocks. @param {any} iterator @param {unknown} error */
async function closeIterator(iterator, error) {
  if (error != null && typeof iterator.throw === 'function') {
    const step = await iterator.throw(error);
    await step.value;
    if (step.done) return;
  }
  if (typeof iterator.return === 'function') await (await iterator.return()).value;
}

/** @param {any} Class @param {any} source @param {object} [options] */
function from(Class, source, options) {
  if (typeof source === 'string' || source instanceof Buffer) {
    const whole = new Class({ objectMode: true, ...options });
    whole._read = () => (whole.push(source), whole.push(null));
    return whole;
  }
  if (!isIterable(source)) throw invalidArgType('iterable', ['Iterable'], source);
  const isAsync = isAsyncIterable(source);
  const iterator = source[isAsync ? Symbol.asyncIterator : Symbol.iterator]();
  const stream = new Class({ objectMode: true, highWaterMark: 1, ...options });
  let pumping = false;

  // With no promise among the values, this runs to its end inside _read().
  async function pump() {
    pumping = true;
    try {
      for (let room = true; room;) {
        const step = isAsync ? await iterator.next() : iterator.next();
        if (step.done) return void stream.push(null);
        const value = !isAsync && typeof step.value?.then === 'function' ? await step.value : step.value;
        if (value === null) throw streamError('STREAM_NULL_VALUES');
        room = stream.push(value);
      }
      pumping = false;
    } catch (error) {
      stream.destroy(error);
    }
  }

  stream._read = () => pumping || pump();
  const destroyOwn = stream._destroy.bind(stream);
  /** @param {unknown} reason @param {(error: unknown) => void} done */
  stream._destroy = (reason, done) =>
    destroyOwn(reason, (/** @type {unknown} */ own) => {
      const error = own || reason;
      closeIterator(iterator, error).then(
        () => nextTick(done, error),
        (failure) => nextTick(done, bothErrors(failure, error)),
      );
    });
  return stream;
}

module.exports = { from };
