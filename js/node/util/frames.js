// Where in a script we were called from.
const { callSites } = require('native:stack');

/** The innermost frames that are not ours. @param {number} count */
const scriptFrames = (count) =>
  callSites()
    .filter((frame) => frame.getLineNumber() !== null && !frame.getFileName()?.startsWith('phased:'))
    .slice(0, count);

module.exports = { scriptFrames };
