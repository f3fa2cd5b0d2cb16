// What Node says of a delay that it replaces by 1.

/** @type {Set<string>} */
const said = new Set();

/** @param {number} delay Too large, negative or NaN. */
function warnOfDelay(delay) {
  let [name, problem] = ['TimeoutOverflowWarning', 'does not fit into a 32-bit signed integer'];
  if (!(delay > 0)) {
    [name, problem] =
      delay < 0 ? ['TimeoutNegativeWarning', 'is a negative number'] : ['TimeoutNaNWarning', 'is not a number'];
    if (said.has(name)) return;
    said.add(name);
  }
  require('../process/warnings.js').emitWarning(`${delay} ${problem}.\nTimeout duration was set to 1.`, name);
}

module.exports = { warnOfDelay };
