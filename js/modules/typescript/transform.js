// TypeScript and JSX to JavaScript:
//
//   const { code, format } = transform(source, '/srv/app/main.ts');
//
// From then on, frames of code that is compiled under that name have their places in `source`.
const { remember } = require('native:cache');
const esbuild = require('native:esbuild');
const sourceMaps = require('native:source_maps');
const { configFor } = require('./config.js');

/** @typedef {{code: string, mappings: string, format: 'module' | 'commonjs'}} Transformed */
/**
 * The kind of module to make. `commonjs` yields to what only a module can have: `import.meta` and a top-level `await`.
 * `unchanged` leaves imports and exports alone, and `either` does so unless the code also needs CommonJS.
 * @typedef {'module' | 'commonjs' | 'unchanged' | 'either'} Wanted
 */
/** @typedef {{program: string, file: string, wanted: Wanted, options: Record<string, any>}} Request */

const MAX_LENGTH = 64 * 2 ** 20;

/** One serves the whole thread: that of its first file. @type {ReturnType<typeof esbuild.find>} */
let found;

/** @param {string} file */
function missing(file) {
  const error = Object.assign(new Error(`Cannot load ${file}. ${esbuild.MISSING}.`), { code: 'ERR_ESBUILD_NOT_FOUND' });
  error.stack = `${error}`;
  return error;
}

/**
 * Throws a SyntaxError whose stack has the line and column.
 * @param {string} source
 * @param {string} file Absolute. Its extension gives the language, and its folder the tsconfig.json. It need not exist.
 * @param {Wanted} [wanted]
 * @returns {Transformed}
 */
function transform(source, file, wanted = 'unchanged') {
  if (source.length > MAX_LENGTH) throw new RangeError(`${file} is over the limit of 64 MiB for TypeScript and JSX`);
  if (!(found ??= esbuild.find(file))) throw missing(file);
  const config = configFor(file);
  const request = { program: found[0], file, wanted };
  const text = remember(`${wanted} ${file}`, `${found} ${config.fingerprint}\n${source}`, () => {
    const { format, mappings, code } = require('./compile.js').compile({ ...request, options: config.options }, source);
    return `${format}\n${mappings}\n${code}`;
  });
  const first = text.indexOf('\n');
  const second = text.indexOf('\n', first + 1);
  const format = /** @type {Transformed['format']} */ (text.slice(0, first));
  const result = { format, mappings: text.slice(first + 1, second), code: text.slice(second + 1) };
  sourceMaps.set(file, result.mappings);
  return result;
}

module.exports = { transform };
