// Reads which names a module's source imports from a specifier. The engine knows, but does not tell.

const COMMENT = /\/\*[^]*?\*\/|\/\/.*/g;
const CLAUSE =
  /^(import|export)\s*(?!from\s*$)([\p{ID_Continue}$]+)?\s*,?\s*(?:\{([^{}]*)\}|(\*)\s*(?:as\s+(\S+))?)?\s*from\s*$/u;
const LONGEST_CLAUSE = 1 << 14;

/**
 * The statement that ends with the specifier at `end`, if it is an import or export.
 * @param {string} source
 * @param {number} end
 */
function clauseBefore(source, end) {
  const start = Math.max(0, end - LONGEST_CLAUSE);
  const text = source.slice(start, end);
  if (!/from\s*$/.test(text.slice(-80))) return undefined;
  for (let at = text.length; at > 0;) {
    at = text.lastIndexOf('port', at - 1);
    const keyword = at - 2;
    const match = keyword >= 0 && CLAUSE.exec(text.slice(keyword).replace(COMMENT, ' '));
    if (!match) continue;
    const [, , defaultName, list = '', star, alias] = match;
    const names = Array.from(list.matchAll(/(?:^|,)\s*['"]?([^\s,'"]+)/g), ([, name]) => name);
    if (defaultName) names.push('default');
    return { offset: start + keyword, names, star: Boolean(star), alias: /** @type {string | undefined} */ (alias) };
  }
  return undefined;
}

/**
 * Each `import … from` and `export … from` of this specifier.
 * @param {string} source
 * @param {string} specifier
 */
function clausesFor(source, specifier) {
  const clauses = [];
  for (const quoted of [`'${specifier}'`, `"${specifier}"`]) {
    for (let at = source.indexOf(quoted); at >= 0; at = source.indexOf(quoted, at + 1)) {
      const clause = clauseBefore(source, at);
      if (clause) clauses.push(clause);
    }
  }
  return clauses;
}

module.exports = { clausesFor };
