// Writable, as scripts see it.
const Stream = require('./base.js');
const { streamError } = require('./errors.js');
const { defineAccessors, inherit } = require('./inherit.js');
const { begin, fail, lifeGetters, lifeMethods, lifeSetters } = require('./lifecycle.js');
const { checkEncoding } = require('./state.js');
const { WritableState } = require('./writable-state.js');

const HOOKS = ['write', 'writev', 'final', 'destroy', 'construct'];

/** @this {any} @param {any} [options] @returns {any} */
function Writable(options) {
  if (!(this instanceof Writable)) return Reflect.construct(Writable, [options]);
  const stream = /** @type {any} */ (this);
  stream._writableState = new WritableState(options, stream);
  Stream.call(stream, options);
  begin(stream, options, HOOKS);
}

module.exports = inherit(Writable, Stream, {
  ...lifeMethods,
  pipe() {
    fail(this, streamError('STREAM_CANNOT_PIPE'));
  },
  _write(chunk, encoding, callback) {
    if (!this._writev) throw streamError('METHOD_NOT_IMPLEMENTED', '_write()');
    this._writev([{ chunk, encoding }], callback);
  },
  write(chunk, encoding, callback) {
    if (typeof encoding === 'function') return this._writableState.write(chunk, null, encoding) === true;
    return this._writableState.write(chunk, encoding, callback) === true;
  },
  end(chunk, encoding, callback) {
    if (typeof chunk === 'function') this._writableState.end(null, null, chunk);
    else if (typeof encoding === 'function') this._writableState.end(chunk, null, encoding);
    else this._writableState.end(chunk, encoding, callback);
    return this;
  },
  cork() {
    this._writableState.corked++;
  },
  uncork() {
    const state = this._writableState;
    if (state.corked === 0) return;
    state.corked--;
    if (!state.writing) state.flush();
  },
  setDefaultEncoding(encoding) {
    this._writableState.defaultEncoding = checkEncoding(encoding?.toLowerCase?.() ?? encoding);
    return this;
  },
});
module.exports.prototype._writev = null;

defineAccessors(
  module.exports.prototype,
  {
    ...lifeGetters,
    writable: ({ _writableState: it }) =>
      Boolean(it) && it.writable !== false && !it.destroyed && !it.errored && !it.ending && !it.ended,
    writableAborted: ({ _writableState: it }) =>
      it.writable !== false && Boolean(it.destroyed || it.errored) && !it.finished,
    writableBuffer: (stream) => stream._writableState?.getBuffer(),
    writableCorked: (stream) => stream._writableState?.corked ?? 0,
    writableEnded: (stream) => stream._writableState?.ending ?? false,
    writableFinished: (stream) => stream._writableState?.finished ?? false,
    writableHighWaterMark: (stream) => stream._writableState?.highWaterMark,
    writableLength: (stream) => stream._writableState?.length,
    writableNeedDrain: ({ _writableState: it }) => Boolean(it?.needDrain) && !it.destroyed && !it.ending,
    writableObjectMode: (stream) => stream._writableState?.objectMode ?? false,
  },
  { ...lifeSetters, writable: ({ _writableState: it }, value) => it && (it.writable = Boolean(value)) },
);

// A Duplex inherits from Readable, and is a Writable all the same.
Object.defineProperty(Writable, Symbol.hasInstance, {
  /** @this {Function} @param {any} value */
  value(value) {
    if (Function.prototype[Symbol.hasInstance].call(this, value)) return true;
    return this === Writable && value?._writableState instanceof WritableState;
  },
});

/** @type {import('./inherit.js').Methods} */
const statics = {
  fromWeb: (target, options) => require('./web.js').writableFromWeb(Writable, target, options),
  toWeb: (target) => require('./web.js').writableToWeb(target),
};
Object.assign(Writable, statics, { WritableState });
