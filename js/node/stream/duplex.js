// Duplex: a Readable with all of Writable's members.
const Stream = require('./base.js');
const { inherit } = require('./inherit.js');
const { begin } = require('./lifecycle.js');
const Readable = require('./readable.js');
const Writable = require('./writable.js');

const HOOKS = ['read', 'write', 'writev', 'final', 'destroy', 'construct'];

/** @this {any} @param {any} [options] @returns {any} */
function Duplex(options) {
  if (!(this instanceof Duplex)) return Reflect.construct(Duplex, [options]);
  const stream = /** @type {any} */ (this);
  const reader = (stream._readableState = new Readable.ReadableState(options, stream, true));
  const writer = (stream._writableState = new Writable.WritableState(options, stream, true));
  stream.allowHalfOpen = options?.allowHalfOpen !== false;
  if (options?.readable === false) Object.assign(reader, { readable: false, ended: true, endEmitted: true });
  if (options?.writable === false)
    Object.assign(writer, { writable: false, ending: true, ended: true, finished: true });
  Stream.call(stream, options);
  begin(stream, options, HOOKS);
}

module.exports = inherit(Duplex, Readable, {});
for (const [name, member] of Object.entries(Object.getOwnPropertyDescriptors(Writable.prototype)))
  if (!(name in Readable.prototype)) Object.defineProperty(module.exports.prototype, name, member);

/** @type {import('./inherit.js').Methods} */
const statics = {
  fromWeb: (pair, options) => require('./web.js').duplexFromWeb(Duplex, pair, options),
  toWeb: (duplex, options) => ({
    writable: Writable.toWeb(duplex),
    readable: Readable.toWeb(duplex, { type: options?.readableType ?? options?.type }),
  }),
};
Object.assign(Duplex, statics);
