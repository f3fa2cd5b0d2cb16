// Reads which names a module's source imports from a specifier. The engine knows, but does not tell.
const { findWord } = require('native:words');

/** @typedef {{specifier: string, offset: number, names: string[], star: boolean, alias?: string}} Clause */

const COMMENT = String.raw`/\*(?:[^*]|\*(?!/))*\*/|//.*(?!.)`;
/** All of the space and comments, so that a failed match does not try each shorter run. */
const GAP = String.raw`(?:\s|${COMMENT})*(?![\s/])`;
const NAME = String.raw`[^\s,*{}()'"/;=.]+`;
const BINDINGS = String.raw`\{((?:${COMMENT}|[^{}/])*)\}|(\*)${GAP}(?:as${GAP}(${NAME}))?`;
const CLAUSE = new RegExp(
  String.raw`\w{6}${GAP}(?:(${NAME})(?![\w$])${GAP},?${GAP})?(?:${BINDINGS})?${GAP}from${GAP}['"]([^'"]*)`,
  'y',
);
const COMMENTS = new RegExp(COMMENT, 'g');

/** A module's imports are resolved one after another. @type {{source: string, clauses: Clause[]}} */
let latest = { source: '', clauses: [] };

/** @param {string} source */
function readClauses(source) {
  /** @type {Clause[]} */
  const clauses = [];
  for (const offset of [...findWord(source, 'import'), ...findWord(source, 'export')]) {
    CLAUSE.lastIndex = offset;
    const match = CLAUSE.exec(source);
    if (!match) continue;
    const [, defaultName, list = '', star, alias, specifier] = match;
    const names = list
      .replace(COMMENTS, ' ')
      .split(',')
      .flatMap((binding) => /[^\s'"]+/.exec(binding) ?? []);
    if (defaultName) names.push('default');
    clauses.push({ specifier, offset, names, star: Boolean(star), alias });
  }
  return clauses;
}

/**
 * Each `import … from` and `export … from` of this specifier.
 * @param {string} source
 * @param {string} specifier
 */
function clausesFor(source, specifier) {
  if (latest.source !== source) latest = { source, clauses: readClauses(source) };
  return latest.clauses.filter((clause) => clause.specifier === specifier);
}

module.exports = { GAP, clausesFor };
