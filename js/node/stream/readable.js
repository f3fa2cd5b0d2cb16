// Readable, as scripts see it.
const Stream = require('./base.js');
const { streamError } = require('./errors.js');
const { defineAccessors, inherit } = require('./inherit.js');
const { begin, dispose, fail, lifeGetters, lifeMethods, lifeSetters } = require('./lifecycle.js');
const { ReadableState } = require('./readable-state.js');

const HOOKS = ['read', 'destroy', 'construct'];
const OPERATORS = {
  returningStreams: ['drop', 'filter', 'flatMap', 'map', 'take'],
  returningPromises: ['every', 'forEach', 'reduce', 'toArray', 'some', 'find'],
};

/** @param {any} stream Perhaps one that only emits events. @param {object} [options] */
function iterate(stream, options) {
  if (typeof stream.read !== 'function') stream = module.exports.wrap(stream, { objectMode: true });
  return require('./iterate.js').iterate(stream, options);
}

/** @this {any} @param {any} [options] @returns {any} */
function Readable(options) {
  if (!(this instanceof Readable)) return Reflect.construct(Readable, [options]);
  const stream = /** @type {any} */ (this);
  stream._readableState = new ReadableState(options, stream);
  Stream.call(stream, options);
  begin(stream, options, HOOKS);
}

module.exports = inherit(Readable, Stream, {
  ...lifeMethods,
  _read() {
    throw streamError('METHOD_NOT_IMPLEMENTED', '_read()');
  },
  push(chunk, encoding) {
    return this._readableState.accept(chunk, encoding, false);
  },
  unshift(chunk, encoding) {
    return this._readableState.accept(chunk, encoding, true);
  },
  read(size) {
    if (size !== undefined && !Number.isInteger(size)) {
      size = parseInt(size, 10);
      if (Number.isNaN(size)) size = undefined;
    }
    return this._readableState.read(size);
  },
  setEncoding(encoding) {
    this._readableState.decodeAs(encoding);
    return this;
  },
  isPaused() {
    return this._readableState.paused === true || this._readableState.flowing === false;
  },
  pause() {
    if (!this._readableState.destroyed) this._readableState.pause();
    return this;
  },
  resume() {
    if (!this._readableState.destroyed) this._readableState.resume();
    return this;
  },
  pipe(target, options) {
    return require('./pipe.js').pipe(this, target, options);
  },
  unpipe(target) {
    require('./pipe.js').unpipe(this, target);
    return this;
  },
  on(event, listener) {
    Stream.prototype.on.call(this, event, listener);
    if (event === 'data' || event === 'readable') this._readableState.listenerAdded(event);
    return this;
  },
  removeListener(event, listener) {
    Stream.prototype.removeListener.call(this, event, listener);
    if (event === 'readable') this._readableState.scheduleReview();
    else if (event === 'data' && this.listenerCount('data') === 0) this._readableState.dataListening = false;
    return this;
  },
  removeAllListeners(...args) {
    Stream.prototype.removeAllListeners.apply(this, args);
    if (args[0] === 'readable' || args[0] === undefined) this._readableState.scheduleReview();
    return this;
  },
  /** Reads from a stream that only emits events. */
  wrap(old) {
    let held = false;
    old.on('data', (/** @type {unknown} */ chunk) => {
      if (this.push(chunk) || !old.pause) return;
      held = true;
      old.pause();
    });
    old.on('end', () => this.push(null));
    old.on('error', (/** @type {unknown} */ error) => fail(this, error));
    for (const event of ['close', 'destroy']) old.on(event, () => this.destroy());
    this._read = () => {
      if (!held || !old.resume) return;
      held = false;
      old.resume();
    };
    for (const [name, value] of Object.entries(old))
      if (this[name] === undefined && typeof value === 'function') this[name] = value.bind(old);
    return this;
  },
  iterator(options) {
    return iterate(this, options);
  },
  [Symbol.asyncIterator]() {
    return iterate(this);
  },
});

const { prototype } = module.exports;
Object.assign(prototype, { addListener: prototype.on, off: prototype.removeListener });
for (const name of Object.values(OPERATORS).flat()) {
  /** @param {unknown[]} args */
  prototype[name] = function (...args) {
    const result = require('./operators.js').operators[name](this, ...args);
    return OPERATORS.returningStreams.includes(name) ? module.exports.from(result) : result;
  };
}

defineAccessors(
  prototype,
  {
    ...lifeGetters,
    readable: ({ _readableState: it }) =>
      Boolean(it) && it.readable !== false && !it.destroyed && !it.errorEmitted && !it.endEmitted,
    readableAborted: ({ _readableState: it }) =>
      it.readable !== false && Boolean(it.destroyed || it.errored) && !it.endEmitted,
    readableBuffer: ({ _readableState: it }) => it?.buffer.slice(it.bufferIndex),
    readableDidRead: (stream) => stream._readableState.dataEmitted,
    readableEncoding: (stream) => stream._readableState?.encoding ?? null,
    readableEnded: (stream) => stream._readableState?.endEmitted ?? false,
    readableFlowing: (stream) => stream._readableState.flowing,
    readableHighWaterMark: (stream) => stream._readableState.highWaterMark,
    readableLength: (stream) => stream._readableState.length,
    readableObjectMode: (stream) => stream._readableState?.objectMode ?? false,
  },
  {
    ...lifeSetters,
    readable: ({ _readableState: it }, value) => it && (it.readable = Boolean(value)),
    readableFlowing: ({ _readableState: it }, value) => it && (it.flowing = value),
  },
);

/** @type {import('./inherit.js').Methods} */
const statics = {
  from: (source, options) => require('./from.js').from(Readable, source, options),
  fromWeb: (source, options) => require('./web.js').readableFromWeb(Readable, source, options),
  toWeb: (source, options) => require('./web.js').readableToWeb(source, options),
  wrap: (old, options) =>
    new module.exports({
      objectMode: old.readableObjectMode ?? old.objectMode ?? true,
      ...options,
      /** @param {unknown} error @param {(error: unknown) => void} done */
      destroy(error, done) {
        dispose(old, error);
        done(error);
      },
    }).wrap(old),
};
Object.assign(Readable, statics, { ReadableState });
