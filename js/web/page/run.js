// Running a script, for the parser or for another script.
const { checkpoint } = require('native:host');
const { progress } = require('./progress.js');

/**
 * @param {() => void} script
 * @param {typeof progress.currentScript} element
 * @param {boolean} fromTask Whether no other script is on the stack.
 */
function runScript(script, element, fromTask) {
  const outer = progress.currentScript;
  progress.currentScript = element;
  try {
    script();
  } catch (error) {
    require('../scope/errors.js').reportException(error);
  }
  if (fromTask) checkpoint();
  progress.currentScript = outer;
}

module.exports = { runScript };
