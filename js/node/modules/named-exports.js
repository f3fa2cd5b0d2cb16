// The names that a CommonJS file exports, read from its text: `import` needs them before it may run.
const { findWord } = require('native:words');
const { GAP } = require('../../modules/clauses.js');

const NAME = String.raw`[A-Za-z$_\x80-\uffff][\w$\x80-\uffff]*`;
const TEXT = String.raw`'[^'\\\n\0]*'|"[^"\\\n\0]*"`;
const REQUIRE = String.raw`require\s*\(\s*(${TEXT})\s*\)`;

/** Each is tried just after the word `exports`. */
const ASSIGNED = new RegExp(String.raw`\s*(?:\.\s*(${NAME})|\[\s*(${TEXT})\s*\])\s*=`, 'y');
const DEFINED = new RegExp(
  String.raw`\s*,\s*(${TEXT})\s*,\s*\{\s*(?:enumerable\s*:\s*(?:true|!0)\s*,\s*)?(?:value|get)\b`,
  'y',
);
const REPLACED = new RegExp(String.raw`\s*=${GAP}(?:${REQUIRE}|\{)`, 'y');

/** One member of an object literal. Node reads on only past those whose value is a plain name. */
const MEMBER = new RegExp(
  String.raw`${GAP}(?:\.\.\.(?:${REQUIRE}|${NAME})|(${NAME}|${TEXT})${GAP}(?::${GAP}${NAME}|(?!:|[\w$])))${GAP}(,)?`,
  'y',
);

/** How TypeScript and Babel write `export *`. */
const TYPESCRIPT_STAR = new RegExp(String.raw`\w+\s*\(\s*${REQUIRE}`, 'y');
const BABEL_STAR = /keys\(([\w$]+)\)\.forEach\(function\s*\(/y;

/** @param {string} word */
const unquoted = (word) => (word[0] === '"' || word[0] === "'" ? word.slice(1, -1) : word);

/** @param {RegExp} pattern @param {string} source @param {number} offset */
function matchAt(pattern, source, offset) {
  pattern.lastIndex = offset;
  return pattern.exec(source);
}

/**
 * Its own names, and the requests whose names it passes on.
 * @param {string} source
 */
function scanExports(source) {
  /** @type {string[]} */
  const names = [];
  /** @type {string[]} */
  let passedOn = [];
  for (const at of findWord(source, 'exports')) {
    const before = source.slice(Math.max(0, at - 60), at);
    const ofModule = before.endsWith('module.');
    if (!ofModule && before.endsWith('.')) continue;
    const end = at + 'exports'.length;
    let match = matchAt(ASSIGNED, source, end);
    if (!match && /defineProperty\s*\(\s*(?:module\.)?$/.test(before)) match = matchAt(DEFINED, source, end);
    if (match) names.push(unquoted(match[1] ?? match[2]));
    else if (ofModule && (match = matchAt(REPLACED, source, end))) {
      passedOn = match[1] ? [match[1]] : [];
      for (let more = !match[1]; more && (match = matchAt(MEMBER, source, match.index + match[0].length));) {
        if (match[1]) passedOn.push(match[1]);
        if (match[2]) names.push(unquoted(match[2]));
        more = Boolean(match[3]);
      }
    }
  }
  /** @param {string} word @param {RegExp} pattern */
  const captures = (word, pattern) =>
    findWord(source, word, true).flatMap((at) => matchAt(pattern, source, at)?.[1] ?? []);
  passedOn.push(...captures('__export', TYPESCRIPT_STAR), ...captures('__exportStar', TYPESCRIPT_STAR));
  for (const variable of captures('keys', BABEL_STAR)) {
    const declaration = String.raw`\b${variable.replaceAll('$', '\\$')}\s*=\s*(?:\w+\()?${REQUIRE}`;
    passedOn.push(...(new RegExp(declaration).exec(source)?.slice(1) ?? []));
  }
  return { names, passedOn: passedOn.map(unquoted) };
}

module.exports = { scanExports };
