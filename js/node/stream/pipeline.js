// pipeline(): joins streams, iterables and functions, and destroys them all if one fails.
const { nextTick } = require('native:schedule');
const { invalidArgType, missingArgs } = require('../../format/errors.js');
const { validateAbortSignal, validateFunction } = require('../../format/validate.js');
const { badReturn, bothErrors, streamError } = require('./errors.js');
const { abortedBy, finished, onAbort } = require('./finished.js');
const { dispose } = require('./lifecycle.js');

const status = require('./status.js');

const SOURCES = ['Readable', 'Iterable', 'AsyncIterable', 'ReadableStream', 'TransformStream'];

/** @param {any} error */
const isPremature = (error) => error?.code === 'ERR_STREAM_PREMATURE_CLOSE';

/** @param {any} source */
function iterableOf(source) {
  if (status.isWebPair(source)) return source.readable;
  if (status.isIterable(source)) return source;
  if (status.isReadableLike(source)) return require('./readable.js').prototype.iterator.call(source);
  throw invalidArgType('val', ['Readable', 'Iterable', 'AsyncIterable'], source);
}

class Pipeline {
  /** Copies and watches that have yet to report. */
  running = 0;
  /** @type {any} */
  error;
  /** What the last function resolved to. @type {unknown} */
  value;
  /** @type {((error: unknown) => void)[]} */
  destroyers = [];
  /** Frees a last stream that is still readable from our listeners. @type {(() => void)[]} */
  releases = [];
  /** Made only if a function needs its signal. @type {any} */
  controller;

  /** @param {{signal?: any, end?: boolean}} options @param {(error: unknown, value: unknown) => void} callback */
  constructor({ signal, end }, callback) {
    validateAbortSignal(signal, 'options.signal');
    this.callback = callback;
    this.endsLast = end !== false;
    const abort = () => this.note(abortedBy(signal));
    if (signal?.aborted) require('native:host').queueMicrotask(abort);
    this.forgetSignal = onAbort(signal, abort);
  }

  /** @param {any} error @param {boolean} [last] */
  note(error, last) {
    if (error && (!this.error || isPremature(this.error) || this.error.name === 'AbortError')) this.error = error;
    if (!this.error && !last) return;
    while (this.destroyers.length) this.destroyers.shift()?.(this.error);
    this.forgetSignal();
    this.controller?.abort();
    if (!last) return;
    if (!this.error) this.releases.forEach((release) => release());
    nextTick(this.callback, this.error, this.value);
  }

  /** @param {unknown} [error] */
  report = (error) => this.note(error, --this.running === 0);

  /** Has the stream destroyed, unless its part is over by then. @param {any} stream @param {boolean} readable @param {boolean} writable */
  guard(stream, readable, writable) {
    let over = false;
    stream.on('close', () => (over = true));
    const unwatch = finished(stream, { readable, writable }, (/** @type {unknown} */ error) => (over = !error));
    this.destroyers.push((error) => {
      if (!over) dispose(stream, error || streamError('STREAM_DESTROYED', 'pipe'));
      over = true;
    });
    return unwatch;
  }

  /** @param {any[]} stages */
  run(stages) {
    if (stages.length < 2) throw missingArgs('streams');
    let output;
    for (const [index, stage] of stages.entries()) {
      const last = index === stages.length - 1;
      const ends = !last || this.endsLast;
      if (status.isNodeStream(stage)) {
        const next = stages[index + 1];
        if (next?.closed === true || next?.destroyed) throw streamError('STREAM_UNABLE_TO_PIPE');
        /** @param {any} error */
        const onError = (error) => error && error.name !== 'AbortError' && !isPremature(error) && this.note(error);
        const unwatch = ends ? this.guard(stage, !last, index > 0) : null;
        stage.on('error', onError);
        if (last && status.isReadable(stage))
          this.releases.push(() => (unwatch?.(), stage.removeListener('error', onError)));
      }
      if (typeof stage === 'function') output = this.call(stage, output, index, last);
      else if (index > 0) output = this.join(output, stage, ends, last);
      else if (status.isIterable(stage) || status.isReadableLike(stage) || status.isWebPair(stage)) output = stage;
      else output = require('./compose.js').toDuplex(stage, 'body');
    }
    return output;
  }

  /** @param {Function} stage @param {any} input @param {number} index @param {boolean} last */
  call(stage, input, index, last) {
    const { signal } = (this.controller ??= new (require('../../webapi/events/abort.js').AbortController)());
    const output = index === 0 ? stage({ signal }) : stage(iterableOf(input), { signal });
    if (last) return this.collect(output);
    if (index === 0 && !status.isIterable(output))
      throw badReturn('Iterable, AsyncIterable or Stream', 'source', output);
    if (index > 0 && !status.isAsyncIterable(output))
      throw badReturn('AsyncIterable', `transform[${index - 1}]`, output);
    return output;
  }

  /** A pipeline always gives a stream, so this one stands for the last function's result. @param {any} result */
  collect(result) {
    const stream = Reflect.construct(require('./transform.js').PassThrough, [{ objectMode: true }]);
    if (typeof result?.then === 'function') {
      result.then(
        (/** @type {unknown} */ value) => {
          this.value = value;
          if (value != null) stream.write(value);
          if (this.endsLast) stream.end();
          nextTick(this.report);
        },
        (/** @type {unknown} */ error) => (stream.destroy(error), nextTick(this.report, error)),
      );
      this.running++;
    } else if (status.isAsyncIterable(result) || status.isWebPair(result)) {
      this.copy(iterableOf(result), stream, this.endsLast);
    } else {
      throw badReturn('AsyncIterable or Promise', 'destination', result);
    }
    this.releases.push(this.guard(stream, false, true));
    return stream;
  }

  /** @param {any} source @param {any} target @param {boolean} ends @param {boolean} last */
  join(source, target, ends, last) {
    const toWeb = status.isWebStream(target);
    if (!toWeb && !status.isNodeStream(target)) return require('./compose.js').toDuplex(target, 'body');
    if (!status.isReadableLike(source) && !status.isIterable(source) && !status.isWebPair(source))
      throw invalidArgType('val', SOURCES, source);
    if (toWeb) {
      this.copyToWeb(iterableOf(source), target.writable ?? target, ends);
    } else if (status.isReadableLike(source)) {
      const unwatch = this.pipe(source, target, ends);
      if (last && status.isReadable(target)) this.releases.push(unwatch);
    } else {
      this.copy(iterableOf(source), target, ends);
    }
    return target;
  }

  /** @param {any} source @param {any} target @param {boolean} ends */
  pipe(source, target, ends) {
    let ended = false;
    const end = () => ((ended = true), target.end());
    this.running += 2;
    target.on('close', () => ended || this.note(streamError('STREAM_PREMATURE_CLOSE')));
    source.pipe(target, { end: false });
    if (!ends) this.report();
    else if (status.readFinished(source)) nextTick(end);
    else source.once('end', end);

    finished(source, { readable: true, writable: false }, (/** @type {unknown} */ error) => {
      const state = source._readableState;
      // A source that closed with its last chunks still queued will yet deliver them.
      if (isPremature(error) && state?.ended && !state.errored && !state.errorEmitted)
        source.once('end', this.report).once('error', this.report);
      else this.report(error);
    });
    return finished(target, { readable: false, writable: true }, this.report);
  }

  /** @param {AsyncIterable<unknown>} source @param {any} target @param {boolean} ends */
  async copy(source, target, ends) {
    /** @type {unknown} */
    let failure;
    /** @type {(() => void) | undefined} */
    let wake;
    /** @param {unknown} [error] */
    const onNews = (error) => {
      failure ||= error;
      wake?.();
    };
    const news = () =>
      new Promise((resolve, reject) => {
        wake = () => (failure ? reject(failure) : resolve(undefined));
        if (failure) wake();
      });
    this.running++;
    target.on('drain', onNews);
    const unwatch = finished(target, { readable: false }, onNews);
    try {
      if (target.writableNeedDrain) await news();
      for await (const chunk of source) if (!target.write(chunk)) await news();
      if (ends) await (target.end(), news());
      this.report();
    } catch (error) {
      this.report(bothErrors(failure, error));
    }
    unwatch();
    target.off('drain', onNews);
  }

  /** @param {AsyncIterable<unknown>} source @param {any} target @param {boolean} ends */
  async copyToWeb(source, target, ends) {
    this.running++;
    const writer = target.getWriter();
    try {
      for await (const chunk of source) {
        await writer.ready;
        writer.write(chunk).catch(() => {}); // `ready` rejects with the same error.
      }
      await writer.ready;
      if (ends) await writer.close();
      this.report();
    } catch (error) {
      writer.abort(error).then(() => this.report(error), this.report);
    }
  }
}

/** @param {any[]} stages @param {object} options @param {(error: unknown, value: unknown) => void} callback */
function startPipeline(stages, options, callback) {
  let called = false;
  const pipeline = new Pipeline(options, (error, value) => {
    if (!called) ((called = true), callback(error, value));
  });
  return pipeline.run(stages.length === 1 && Array.isArray(stages[0]) ? stages[0] : stages);
}

/** @param {any[]} stages The last is the callback. */
function pipeline(...stages) {
  const callback = stages.pop();
  validateFunction(callback, 'streams[stream.length - 1]');
  return startPipeline(stages, {}, callback);
}

module.exports = { pipeline, startPipeline };
