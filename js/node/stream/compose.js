// Duplex.from() and compose(): one Duplex that stands for other things.
const { nextTick } = require('native:schedule');
const { abortError, invalidArgType, invalidArgValue, missingArgs } = require('../../format/errors.js');
const Duplex = require('./duplex.js');
const { badReturn } = require('./errors.js');
const { finished } = require('./finished.js');
const { from } = require('./from.js');
const { dispose } = require('./lifecycle.js');
const Readable = require('./readable.js');
const status = require('./status.js');
const Writable = require('./writable.js');

/** @typedef {(error?: unknown) => void} Callback */

const BODIES = ['Blob', 'ReadableStream', 'WritableStream', 'Stream', 'Iterable', 'AsyncIterable', 'Function'].concat(
  '{ readable, writable } pair',
  'Promise',
);

/** A Duplex that writes to one stream and reads from another. Either may be absent. */
class Facade extends Duplex {
  /** @type {Partial<Record<'drain' | 'finish' | 'close', Callback>>} */
  #waiting = {};
  #wantsData = false;
  #input;
  #output;
  #parts;
  #over = false;

  /** @param {any} input @param {any} output @param {any[]} parts What to destroy with it. */
  constructor(input, output, parts) {
    super({
      writable: Boolean(input),
      readable: Boolean(output),
      writableObjectMode: input?.writableObjectMode,
      readableObjectMode: output?.readableObjectMode,
    });
    this.#input = input;
    this.#output = output;
    this.#parts = parts;
    input?.on('drain', () => this.#answer('drain'));
    // What was written is through only when it has left the last of a chain.
    if (parts.includes(input)) input.on('finish', () => this.#answer('finish'));
    else if (input) finished(parts[0], () => this.#answer('finish'));
    output?.on('readable', () => this.#wantsData && this._read()).on('end', () => this.push(null));
  }

  /** @param {'drain' | 'finish' | 'close'} event @param {unknown} [error] */
  #answer(event, error) {
    const callback = this.#waiting[event];
    this.#waiting[event] = undefined;
    callback?.(error);
  }

  /** What it stands for has ended. @param {unknown} error */
  concluded(error) {
    this.#over = true;
    if (this.#waiting.close) this.#answer('close', error);
    else if (error) this.destroy(error);
    else if (!this.#input && !this.#output) this.destroy();
  }

  /** @param {unknown} chunk @param {string} encoding @param {Callback} callback */
  _write(chunk, encoding, callback) {
    if (this.#input.write(chunk, encoding)) callback();
    else this.#waiting.drain = callback;
  }

  /** @param {Callback} callback */
  _final(callback) {
    this.#waiting.finish = callback;
    this.#input.end();
  }

  _read() {
    this.#wantsData = false;
    for (let chunk; (chunk = this.#output.read()) !== null;) if (!this.push(chunk)) return;
    this.#wantsData = true;
  }

  /** @param {unknown} error @param {Callback} callback */
  _destroy(error, callback) {
    this.#waiting = {};
    this.#wantsData = false;
    if (this.#over) return callback(error);
    if (!error && this.#parts.some((part) => status.isReadable(part) || status.isWritable(part))) error = abortError();
    this.#waiting.close = (failure) => callback(error ?? failure);
    for (const part of this.#parts) dispose(part, error);
  }
}

/** @param {any} input @param {any} output */
function joinPair(input, output) {
  const parts = [input, output].filter(Boolean);
  const facade = new Facade(input, output, parts);
  let open = parts.length;
  for (const part of parts) {
    finished(part, (/** @type {unknown} */ error) => {
      if (error) parts.forEach((other) => dispose(other, error));
      if (error || --open === 0) facade.concluded(error);
    });
  }
  return facade;
}

/** A Duplex for a function that takes an async iterable of what is written. @param {Function} body @param {string} name */
function fromFunction(body, name) {
  const controller = new (require('../../webapi/events/abort.js').AbortController)();
  const { signal } = controller;
  /** @type {PromiseWithResolvers<{chunk?: unknown, done?: boolean, callback: Callback}>} */
  let slot = Promise.withResolvers();
  async function* written() {
    for (;;) {
      const { chunk, done, callback } = await slot.promise;
      slot = Promise.withResolvers();
      nextTick(callback);
      if (done) return;
      if (signal.aborted) throw abortError(signal.reason);
      yield chunk;
    }
  }
  const result = body(written(), { signal });
  if (status.isReadableLike(result) && status.isWritableLike(result)) return result;

  /** @type {import('./inherit.js').Methods} */
  const hooks = {
    write: (chunk, _encoding, callback) => slot.resolve({ chunk, callback }),
    final: (callback) => slot.resolve({ done: true, callback }),
    destroy(error, callback) {
      controller.abort(error);
      slot.resolve({ callback() {} });
      callback(error);
    },
  };
  if (status.isIterable(result)) return from(Duplex, result, hooks);
  if (typeof result?.then !== 'function') throw badReturn('Iterable, AsyncIterable or AsyncFunction', name, result);

  const outcome = Promise.resolve(result).then((value) => {
    if (value != null) throw badReturn('nully', 'body', value);
  });
  /** @param {Callback} callback */
  const final = (callback) => hooks.final(() => outcome.then(() => nextTick(callback)).catch(() => {}));
  const sink = new Duplex({ objectMode: true, readable: false, ...hooks, final });
  outcome.catch((error) => dispose(sink, error));
  return sink;
}

/** @param {any} body @param {string} name @returns {any} */
function toDuplex(body, name) {
  const [reads, writes] = [status.isReadableLike(body), status.isWritableLike(body)];
  if (body?._readableState && typeof body.write === 'function') return body;
  if (reads || writes) return joinPair(writes && body, reads && body);
  if (status.isWebReadable(body)) return joinPair(null, Readable.fromWeb(body));
  if (status.isWebWritable(body)) return joinPair(Writable.fromWeb(body), null);
  if (typeof body === 'function') return fromFunction(body, name);
  if (body?.[Symbol.toStringTag] === 'Blob' || body?.[Symbol.toStringTag] === 'File')
    return toDuplex(body.arrayBuffer(), name);
  if (status.isIterable(body)) return from(Duplex, body, { writable: false });
  if (status.isWebReadable(body?.readable) && status.isWebWritable(body.writable)) return Duplex.fromWeb(body);
  if (typeof body?.readable === 'object' || typeof body?.writable === 'object') {
    const [input, output] = [body.writable, body.readable].map((part) =>
      !part || status.isNodeStream(part) ? part : toDuplex(part, name),
    );
    return joinPair(input, output);
  }
  if (typeof body?.then !== 'function') throw invalidArgType(name, BODIES, body);
  const duplex = new Duplex({ objectMode: true, writable: false, read() {} });
  body.then(
    (/** @type {unknown} */ value) => (value != null && duplex.push(value), duplex.push(null)),
    (/** @type {unknown} */ error) => dispose(duplex, error),
  );
  return duplex;
}

/** @param {any[]} bodies */
function compose(...bodies) {
  if (bodies.length === 0) throw missingArgs('streams');
  if (bodies.length === 1) return toDuplex(bodies[0], 'body');
  const last = bodies.length - 1;
  const stages = bodies.map((body, index) => {
    const converts = status.isWebStream(body) || (typeof body === 'function' && (index === 0 || index === last));
    const stage = converts ? toDuplex(body, 'body') : body;
    if (!status.isNodeStream(stage)) return stage;
    if (index < last && !status.isReadable(stage)) throw invalidArgValue(`streams[${index}]`, body, 'must be readable');
    if (index > 0 && !status.isWritable(stage)) throw invalidArgValue(`streams[${index}]`, body, 'must be writable');
    return stage;
  });
  const [head] = stages;
  const tail = require('./pipeline.js').startPipeline(stages, {}, (error) => facade.concluded(error));
  const facade = new Facade(status.isWritable(head) ? head : null, status.isReadable(tail) ? tail : null, [tail]);
  return facade;
}

module.exports = { compose, toDuplex };
