// Tells an ES module from a CommonJS file with a mistake in it, by where compiling it as CommonJS failed.

const STATEMENT = /(?:^|[\s;}/])(?:import\s*[\s{*"'.]|export\s*[\s{*])/;
const REDECLARED = /\b(?:let|const|class)\b[^=;]*\b(?:require|module|exports|__filename|__dirname)\b/;

/**
 * @param {any} error From the engine's compiler.
 * @param {string} source
 */
function needsModule(error, source) {
  if (!(error instanceof SyntaxError)) return false;
  const lines = source.split('\n');
  const { lineNumber = lines.length } = /** @type {any} */ (error);
  // The engine stops at the token after `import` or `await`, which may be on a later line.
  const near = `${lines.slice(Math.max(0, lineNumber - 3), lineNumber).join('\n')}\n`;
  if (/redefinition/.test(error.message)) return REDECLARED.test(source);
  return STATEMENT.test(near) || /\bawait\b/.test(near);
}

module.exports = { needsModule };
