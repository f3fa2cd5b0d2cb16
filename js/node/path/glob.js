// path.matchesGlob: `*`, `**`, `?`, `[a-z]`, `{a,b}` and `@(a|b)`. A wildcard matches no leading dot.

/** @param {string} pattern @returns {string[]} */
function expandBraces(pattern) {
  const group = /\{([^{}]*,[^{}]*)\}/.exec(pattern);
  if (!group) return [pattern];
  const [before, after] = [pattern.slice(0, group.index), pattern.slice(group.index + group[0].length)];
  return group[1].split(',').flatMap((choice) => expandBraces(before + choice + after));
}

/** @param {string} glob Of one part of a path. @returns {string} */
function toSource(glob) {
  return glob.replace(
    /([@?*+!])\(([^()]*)\)|\[([!^]?)([^][^\]]*)\]|\*+|\W/gu,
    (token, repeat, choices, not, set, at) => {
      if (set) return `[${not && '^'}${set.replace(/[\\\]]/g, '\\$&')}]`;
      if (!repeat) return token[0] === '*' ? '[^]*' : token === '?' ? '[^]' : token.replace(/[$(-+.[-^{-}]/, '\\$&');
      const any = `(?:${choices.split('|').map(toSource).join('|')})`;
      if (repeat === '!') return `(?!${any}${toSource(glob.slice(at + token.length))}$)[^]*?`;
      return repeat === '@' ? any : any + repeat;
    },
  );
}

/** @param {string[]} parts @param {string[]} globs */
function matchesParts(parts, globs) {
  // How many parts the globs so far can account for.
  let counts = [0];
  globs.forEach((glob, index) => {
    if (glob === '**') {
      const reached = new Set(counts);
      for (const count of reached) if (count < parts.length && parts[count][0] !== '.') reached.add(count + 1);
      // At the end it needs something to match, if only the nothing after a final slash.
      counts = [...reached].filter(
        (count) => index < globs.length - 1 || !counts.includes(count) || reached.has(count - 1),
      );
    } else {
      const pattern = new RegExp(`^${glob[0] === '.' || !glob ? '' : '(?=[^.])'}${toSource(glob)}$`, 'u');
      counts = counts.filter((count) => count < parts.length && pattern.test(parts[count])).map((count) => count + 1);
    }
  });
  return counts.includes(parts.length) || (parts.at(-1) === '' && counts.includes(parts.length - 1));
}

/** @param {string} path @param {string} pattern */
const matches = (path, pattern) =>
  expandBraces(pattern.replace(/^\.\//, '')).some((glob) => matchesParts(path.split('/'), glob.split(/\/+/)));

module.exports = { matches };
