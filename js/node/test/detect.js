// Which runner a program's file was written for, if any.
const { foldersAbove, isFile, manifestIn } = require('./project.js');

/** @typedef {'jest' | 'vitest' | 'mocha'} Runner */

/** @type {Runner[]} */
const RUNNERS = ['vitest', 'jest', 'mocha'];
const CONFIGS = {
  vitest: ['ts', 'mts', 'js', 'mjs'].map((extension) => `vitest.config.${extension}`),
  jest: ['js', 'ts', 'mjs', 'cjs', 'json'].map((extension) => `jest.config.${extension}`),
  mocha: ['js', 'cjs', 'json', 'yml', 'yaml'].map((extension) => `.mocharc.${extension}`),
};
const COMMENT = /^\s*(?:\/\/.*|\/\*[^]*?\*\/)/gm;
const OTHER_RUNNER = /['"](?:node:test|bun:test|ava|tape?|uvu|@playwright\/test)['"]/;
const CALL = /^[ \t]*(describe|suite|test|it)(?:\.\w+)*[(`]/gm;
const TEST_NAME = /\.(?:test|spec)\.\w+$|\/__tests__\//;

/** @param {string} source @param {string} name */
const imports = (source, name) =>
  new RegExp(`^(?:import\\b[^'"]*|[^'"\`\\n]*(?:from|require\\()\\s*)['"]${name}['"]`, 'm').test(source);

/** Whether the file gives this name a meaning of its own. @param {string} source @param {string} name */
const declares = (source, name) =>
  new RegExp(
    `\\b(?:function\\*?|class|const|let|var|import|as)\\s+${name}\\b|\\b(?:const|let|var|import)\\s[^=;'"(]*[{,:]\\s*${name}\\s*[,}]` +
      `|\\b${name} =[^=>]|^\\s*(?:async )?${name}\\([^()]*\\)(?::.*)? \\{`,
    'm',
  ).test(source);

/** Those that the nearest project with any runner names, the likeliest first. @param {string} file */
function runnersOf(file) {
  for (const folder of foldersAbove(file)) {
    const manifest = manifestIn(folder) ?? {};
    /** @type {((runner: Runner) => unknown)[]} */
    const signs = [
      (runner) => new RegExp(`(?:\\b|_)${runner}\\b`).test(manifest.scripts?.test ?? ''),
      (runner) => manifest[runner] || CONFIGS[runner].some((name) => isFile(`${folder}/${name}`)),
      (runner) => manifest.devDependencies?.[runner] || manifest.dependencies?.[runner],
      (runner) => isFile(`${folder}/node_modules/${runner}/package.json`),
    ];
    const named = signs.flatMap((sign) => RUNNERS.filter(sign));
    if (named.length) return named;
  }
  return [];
}

/** @param {string} file Its real path. @param {string} text @returns {Runner | undefined} */
function runnerFor(file, text) {
  const source = text.replace(COMMENT, '');
  if (imports(source, 'vitest')) return 'vitest';
  if (imports(source, '@jest/globals')) return 'jest';
  if (OTHER_RUNNER.test(source)) return undefined;
  const called = new Set([...source.matchAll(CALL)].map(([, name]) => name));
  const hasTests = [...called].some((name) => !declares(source, name));
  if (!hasTests && imports(source, 'mocha') && called.size) return 'mocha';
  if (!hasTests)
    return TEST_NAME.test(file) && !called.size && /\b(?:expect|jest|vi)[.(]/.test(source)
      ? runnersOf(file)[0]
      : undefined;

  const uses = (/** @type {string} */ name) =>
    new RegExp(`(?<![.\\w])${name}[.(]`).test(source) && !declares(source, name);
  if (uses('jest')) return 'jest';
  if (uses('vi')) return 'vitest';
  const named = runnersOf(file);
  if (uses('before') || uses('after') || uses('context'))
    return named.includes('mocha') ? 'mocha' : (named[0] ?? 'mocha');
  const isLikeJest =
    uses('beforeAll') || uses('afterAll') || (called.has('test') && !called.has('suite')) || uses('expect');
  return named[0] ?? (isLikeJest ? 'jest' : 'mocha');
}

/**
 * Runs a file of tests with its runner. Returns false for any other program.
 * @param {string} file
 * @param {string} source
 * @param {() => unknown} start Runs it as an ordinary program.
 */
function runIfTests(file, source, start) {
  const runner = runnerFor(file, source);
  if (runner === 'jest') require('./jest/main.js').run(file, source);
  else if (runner === 'vitest') require('./vitest/main.js').run(file, source);
  else if (runner === 'mocha') require('./mocha/main.js').run(file, start);
  return runner !== undefined;
}

module.exports = { runIfTests };
