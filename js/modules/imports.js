// Where a module's static imports are in its source, and which source map it names.
const host = require('native:host');
const { tokenizeModule } = require('native:tokens');

/** The value of a string token, or nothing for any other. @param {string} token @returns {string | undefined} */
function stringOf(token) {
  if (token[0] !== '"' && token[0] !== "'") return undefined;
  return token.includes('\\') ? host.evaluate(`(${token})`, 'phased:string') : token.slice(1, -1);
}

/** The index of each specifier. @param {Tokens} tokens */
const findSpecifiers = (tokens) =>
  [...tokens.find('import'), ...tokens.find('from')]
    .filter((at) => tokens.at(at - 1) !== '.' && stringOf(tokens.at(at + 1)) !== undefined)
    .map((at) => at + 1)
    .sort((a, b) => a - b);

/** Throws if the source does not parse. @param {string} source */
function specifiersOf(source) {
  const tokens = tokenizeModule(source);
  return findSpecifiers(tokens).map((at) => /** @type {string} */ (stringOf(tokens.at(at))));
}

/**
 * The line and column of the name that a module imports from a specifier, or else of the specifier.
 * @param {string} source @param {string} specifier @param {string} name
 */
function locateImport(source, specifier, name) {
  const tokens = tokenizeModule(source);
  const ends = findSpecifiers(tokens).filter((at) => stringOf(tokens.at(at)) === specifier);
  /** @param {number} end */
  const findName = (end) => {
    for (let at = end - 2; at > 0 && !/^(?:import|export)$/.test(tokens.at(at)); at--) {
      const [before, token] = [tokens.at(at - 1), tokens.at(at)];
      if (before === 'import' && name === 'default' && token !== '{') return at;
      if ((before === '{' || before === ',') && (stringOf(token) ?? token) === name) return at;
    }
    return [];
  };
  const lines = tokens.textBefore(ends.flatMap(findName)[0] ?? ends[0]).split('\n');
  return [lines.length, lines[lines.length - 1].length + 1];
}

/** The last `//# sourceMappingURL`. @param {string} text */
const sourceMapUrlOf = (text) =>
  text.includes('sourceMappingURL=')
    ? [...text.matchAll(/\/\/[#@] sourceMappingURL=([^\s'"`]+)\s*$/gm)].at(-1)?.[1]
    : undefined;

module.exports = { locateImport, sourceMapUrlOf, specifiersOf, stringOf };
