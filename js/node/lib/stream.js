// Node's `stream`. The module is the Stream class itself.

const { defineLazily } = require('../../host/lazy.js');
const Stream = require('../stream/base.js');
const Duplex = require('../stream/duplex.js');
const { dispose } = require('../stream/lifecycle.js');
const Readable = require('../stream/readable.js');
const { defaultMarks } = require('../stream/state.js');
const { isDestroyed, isDisturbed, isErrored, isReadable, isWritable } = require('../stream/status.js');

/** @param {object} fn @param {'finished' | 'pipeline'} name */
function promisifiedAs(fn, name) {
  defineLazily(fn, { [Symbol.for('nodejs.util.promisify.custom')]: () => require('./stream/promises.js')[name] });
  return fn;
}

// These two are built on every class of stream, so the classes themselves cannot have them.
/** @param {unknown} body */
Duplex.from = (body) => require('../stream/compose.js').toDuplex(body, 'body');
/** @param {unknown} next @param {{signal?: unknown}} [options] */
Readable.prototype.compose = function compose(next, options) {
  const composed = require('../stream/compose.js').compose(this, next);
  return options?.signal ? require('../stream/finished.js').addAbortSignal(options.signal, composed) : composed;
};

module.exports = Object.assign(Stream, {
  Stream,
  Readable,
  Writable: require('../stream/writable.js'),
  Duplex,
  ...require('../stream/transform.js'),
  destroy: dispose,
  isDestroyed,
  isDisturbed,
  isErrored,
  isReadable,
  isWritable,
  /** @param {boolean} objectMode */
  getDefaultHighWaterMark: (objectMode) => defaultMarks[objectMode ? 'objects' : 'bytes'],
  /** @param {boolean} objectMode @param {number} value */
  setDefaultHighWaterMark(objectMode, value) {
    require('../../format/validate.js').validateInteger(value, 'value', 0);
    defaultMarks[objectMode ? 'objects' : 'bytes'] = value;
  },
});

defineLazily(
  Stream,
  {
    addAbortSignal: () => require('../stream/finished.js').addAbortSignal,
    compose: () => require('../stream/compose.js').compose,
    finished: () => promisifiedAs(require('../stream/finished.js').finished, 'finished'),
    pipeline: () => promisifiedAs(require('../stream/pipeline.js').pipeline, 'pipeline'),
    promises: () => require('./stream/promises.js'),
  },
  true,
);
