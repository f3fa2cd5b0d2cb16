// `for await` over a Readable.
const { invalidArgType } = require('../../shared/errors.js');
const { bothErrors } = require('./errors.js');
const { finished } = require('./finished.js');
const { dispose } = require('./lifecycle.js');

/** @param {any} stream @param {boolean} destroyOnReturn */
async function* chunksOf(stream, destroyOnReturn) {
  /** @type {((value?: unknown) => void) | undefined} */
  let wake;
  const onNews = () => wake?.();
  let over = false;
  /** @type {unknown} */
  let failure;
  stream.on('readable', onNews);
  const unwatch = finished(stream, { writable: false }, (/** @type {unknown} */ error) => {
    over = true;
    failure = error && bothErrors(error, failure);
    onNews();
  });

  try {
    for (;;) {
      const chunk = stream.destroyed ? null : stream.read();
      if (chunk !== null) yield chunk;
      else if (failure) throw failure;
      else if (over) return;
      else await new Promise((resolve) => (wake = resolve));
    }
  } catch (error) {
    over = true;
    throw (failure = bothErrors(failure, error));
  } finally {
    if ((failure || destroyOnReturn) && (!over || stream._readableState.autoDestroy)) {
      dispose(stream);
    } else {
      stream.off('readable', onNews);
      unwatch();
    }
  }
}

/** @param {any} stream @param {{destroyOnReturn?: boolean}} [options] */
function iterate(stream, options = {}) {
  if (typeof options !== 'object' || !options) throw invalidArgType('options', 'Object', options);
  if (typeof stream.read !== 'function') stream = require('./readable.js').wrap(stream, { objectMode: true });
  return Object.assign(chunksOf(stream, options.destroyOnReturn !== false), { stream });
}

module.exports = { iterate };
