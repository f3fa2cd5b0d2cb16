// Node's `stream/promises`.
const { isIterable, isNodeStream, isWebStream } = require('../../stream/status.js');

/** @param {any[]} stages The last may be options. */
function pipeline(...stages) {
  return new Promise((resolve, reject) => {
    const last = stages.at(-1);
    const isOptions =
      last && typeof last === 'object' && !isNodeStream(last) && !isIterable(last) && !isWebStream(last);
    require('../../stream/pipeline.js').startPipeline(stages, isOptions ? stages.pop() : {}, (error, value) =>
      error ? reject(error) : resolve(value),
    );
  });
}

/** @param {unknown} stream @param {{cleanup?: boolean}} [options] */
function finished(stream, options) {
  if (options?.cleanup) require('../../../format/validate.js').validateBoolean(options.cleanup, 'cleanup');
  return new Promise((resolve, reject) => {
    const unwatch = require('../../stream/finished.js').finished(stream, options, (/** @type {unknown} */ error) => {
      if (options?.cleanup) unwatch();
      if (error) reject(error);
      else resolve(undefined);
    });
  });
}

module.exports = { finished, pipeline };
