// The script that is given without a page.
const { compileScript, isModule: meantAsModule } = require('native:modules');
const { runScript } = require('./run.js');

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
    if (/\.(?:[cm]?ts|[jt]sx)$/i.test(file)) {
      const { code, format } = require('./typescript.js').toJavaScript(
        source,
        require('./address.js').urlOfFile(file),
        file,
      );
      [source, isModule] = [code, format === 'module' || /\.mts$/i.test(file)];
    }
  } catch (error) {
    require('../scope/errors.js').reportException(error);
    return undefined;
  }
  try {
    if (!isModule) script = compileScript(source, file);
  } catch (error) {
    isModule = error instanceof SyntaxError && meantAsModule(source, error);
    script = () => {
      throw error;
    };
  }
  if (isModule) return require('./modules.js').loadModule(require('./address.js').urlOfFile(file), source);
  runScript(script, () => require('./document.js').bareScript, true);
  return undefined;
}

module.exports = { startBareScript };
