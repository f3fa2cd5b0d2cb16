// Where in a script we were called from.
const { parseFrames } = require('../../shared/stack/call-site.js');
const { engineFrames } = require('../../shared/stack/install.js');

/** The innermost frames that are not ours. @param {number} count */
const scriptFrames = (count) =>
  parseFrames(engineFrames())
    .filter((frame) => !frame.isNative() && !frame.getFileName()?.startsWith('phased:'))
    .slice(0, count);

module.exports = { scriptFrames };
