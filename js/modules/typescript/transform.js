// TypeScript and JSX to JavaScript:
//
//   const { code, format } = transform(source, '/srv/app/main.ts');
//
// From then on, frames of code that is compiled under that name have their places in `source`.
const esbuild = require('native:esbuild');
const { version } = require('native:host');
const sourceMaps = require('native:source_maps');
const { configFor } = require('./config.js');

/** @typedef {{code: string, mappings: string, format: 'module' | 'commonjs'}} Transformed */
/**
 * The kind of module to make. `commonjs` yields to what only a module can have: `import.meta` and a top-level `await`.
 * `unchanged` leaves imports and exports alone, and `either` does so unless the code also needs CommonJS.
 * @typedef {'module' | 'commonjs' | 'unchanged' | 'either'} Wanted
 */
/** @typedef {{program: string, file: string, wanted: Wanted, options: Record<string, any>}} Request */

/** Raise it when compile.js comes to give another result for the same request. */
const REVISION = 2;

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
  if (!(found ??= esbuild.find(file))) throw missing(file);
  const config = configFor(file);
  const name = `${file} ${wanted}`;
  const key = `${version} ${REVISION} ${found} ${name} ${config.fingerprint}\n${source}`;
  const cached = esbuild.load(name, key);
  /** @type {Transformed} */
  let result;
  if (cached === undefined) {
    result = require('./compile.js').compile({ program: found[0], file, wanted, options: config.options }, source);
    esbuild.store(name, key, `${result.format}\n${result.mappings}\n${result.code}`);
  } else {
    const first = cached.indexOf('\n');
    const second = cached.indexOf('\n', first + 1);
    const format = /** @type {Transformed['format']} */ (cached.slice(0, first));
    result = { format, mappings: cached.slice(first + 1, second), code: cached.slice(second + 1) };
  }
  sourceMaps.set(file, result.mappings);
  return result;
}

module.exports = { transform };
