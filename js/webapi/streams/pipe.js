// Moves a readable stream into a writable one, and passes endings and errors both ways.
const { dictionary } = require('../interface.js');
const { defer, ignore, invalidState } = require('./common.js');
const { Pen } = require('./sink.js');
const { Lock } = require('./source.js');
const { needSink } = require('./writable.js');

/**
 * @param {import('./source.js').Source} source
 * @param {unknown} destination
 * @param {unknown} options
 * @returns {Promise<void>}
 */
function pipe(source, destination, options) {
  const sink = needSink(destination, 'transform.writable');
  const { preventAbort, preventCancel, preventClose, signal } = dictionary(options, 'options');
  if (signal !== undefined && !require('../events/abort.js').isAbortSignal(signal)) {
    throw require('../../format/errors.js').invalidArgType('options.signal', 'AbortSignal', signal);
  }
  if (source.lock) throw invalidState('The ReadableStream is locked');
  if (sink.pen) throw invalidState('The WritableStream is locked');
  const lock = new Lock(source);
  const pen = new Pen(sink);
  const done = defer();
  let lastWrite = Promise.resolve();
  let stopping = false;
  let forgetSignal = ignore;
  source.disturbed = true;

  /**
   * Lets the writes end, takes the last action, and unlocks both streams.
   * @param {() => unknown} action
   * @param {unknown[]} failure The error, if there is one.
   */
  async function stop(action, ...failure) {
    if (stopping) return;
    stopping = true;
    for (let awaited; sink.state === 'writable' && !sink.closing && awaited !== lastWrite;) {
      await (awaited = lastWrite);
    }
    try {
      await action();
    } catch (error) {
      failure = [error];
    }
    pen.release();
    lock.release();
    forgetSignal();
    if (failure.length) done.reject(failure[0]);
    else done.resolve();
  }

  /** @param {unknown} error */
  const sourceFailed = (error) => stop(() => preventAbort || sink.abort(error), error);
  /** @param {unknown} error */
  const sinkFailed = (error) => stop(() => preventCancel || source.cancel(error), error);
  const sourceClosed = () =>
    stop(() => {
      if (preventClose || (sink.closing && sink.state !== 'errored')) return undefined;
      return sink.state === 'errored' ? Promise.reject(sink.failure) : sink.close();
    });
  const aborted = () =>
    stop(
      () =>
        Promise.all([
          preventAbort || sink.state !== 'writable' || sink.abort(signal.reason),
          preventCancel || source.state !== 'readable' || source.cancel(signal.reason),
        ]),
      signal.reason,
    );

  /** @type {import('./source.js').Read} */
  const read = {
    // Never inside the source's own call to enqueue().
    chunk(chunk) {
      lastWrite = Promise.resolve()
        .then(() => {
          const written = sink.write(chunk, pen);
          step();
          return written;
        })
        .catch(ignore);
    },
    close: ignore,
    error: ignore,
  };

  function step() {
    if (stopping || sink.state !== 'writable') return;
    if (sink.full) pen.ready.promise.then(step, ignore);
    else lock.read(read);
  }

  if (signal?.aborted) aborted();
  else if (source.state === 'errored') sourceFailed(source.failure);
  else if (sink.state === 'errored') sinkFailed(sink.failure);
  else if (source.state === 'closed') sourceClosed();
  else if (sink.closing) sinkFailed(invalidState('Destination WritableStream is closed'));
  if (signal && !stopping) forgetSignal = require('../events/abort.js').onAbort(signal, aborted);
  lock.closed.promise.then(sourceClosed, sourceFailed);
  pen.closed.promise.catch(sinkFailed);
  pen.ready.promise.then(step, ignore);
  return done.promise;
}

module.exports = { pipe };
