// How a Buffer prints: `<Buffer 01 02>`.
const { namedKeys } = require('native:reflect');
const { inspect } = require('../../format/inspect/inspect.js');
const { hexBytes } = require('../../format/inspect/text.js');

/** @param {any} buffer @param {number} max @param {any} [options] */
function inspectBuffer(buffer, max, options) {
  const parts = buffer.length ? [hexBytes(buffer, max)] : [];
  const keys = options ? namedKeys(buffer, options.showHidden) : [];
  if (keys.length) {
    const extras = Object.fromEntries(keys.map((key) => [key, buffer[key]]));
    parts.push(inspect(extras, { ...options, breakLength: Infinity, compact: true }).slice(2, -2));
  }
  return `<${buffer.constructor?.name ?? 'Buffer'} ${parts.join(', ')}>`;
}

module.exports = { inspectBuffer };
