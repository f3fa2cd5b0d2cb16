// The script that is given without a page.
const { compileScript } = require('native:modules');
const { lineOf } = require('native:stack');
const { runScript } = require('./run.js');

/** @param {any} error */
const reachOf = (error) => (error instanceof SyntaxError ? lineOf(error) || Infinity : Infinity);

/**
 * Whether a script that does not compile was meant as a module: it does as one, or at least gets further.
 * @param {string} source @param {unknown} error
 */
function meantAsModule(source, error) {
  if (!/\b(?:import|export|await)\b/.test(source)) return false;
  try {
    require('./modules.js').importsOf(source);
    return true;
  } catch (other) {
    return reachOf(other) > reachOf(error);
  }
}

/**
 * Runs a classic script now. A module is returned, to run when the page is parsed.
 * @param {string} source @param {string} file
 * @returns {import('./scripts.js').Pending | undefined}
 */
function startBareScript(source, file) {
  let isModule = /\.mjs$/i.test(file);
  /** @type {() => void} */
  let script = () => {};
  try {
    if (!isModule) script = compileScript(source, file);
  } catch (error) {
    isModule = meantAsModule(source, error);
    script = () => {
      throw error;
    };
  }
  if (isModule) return require('./modules.js').loadModule(require('./address.js').urlOfFile(file), source);
  runScript(script, () => require('./document.js').bareScript, true);
  return undefined;
}

module.exports = { startBareScript };
