// structuredClone().
const { clone } = require('native:clone');

/**
 * @param {unknown} value
 * @param {unknown} [options]
 */
function structuredClone(value, options = undefined) {
  if (!arguments.length) throw require('../../format/errors.js').missingArgs('value');
  if (options === undefined) return clone(value, undefined);
  const { transfer } = require('../interface.js').dictionary(options, 'options');
  return clone(value, require('./transfer.js').transfersOf(transfer));
}

module.exports = { structuredClone };
