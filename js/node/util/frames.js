// Where in a script we were called from.
const { parseFrames } = require('../../shared/stack/call-site.js');

/** The innermost frames that are not ours. @param {number} count */
function scriptFrames(count) {
  try {
    // The engine's own errors list every frame, whatever a script has done to `Error`.
    BigInt(0.5);
  } catch (error) {
    const frames = parseFrames(/** @type {Error} */ (error).stack ?? '');
    return frames.filter((frame) => !frame.isNative() && !frame.getFileName()?.startsWith('phased:')).slice(0, count);
  }
  return [];
}

module.exports = { scriptFrames };
