// TypeScript and JSX files among Node's modules.
const { configFor } = require('../../modules/typescript/config.js');
const { transform } = require('../../modules/typescript/transform.js');
const { isTyped, scopeOf, typed } = require('./packages.js');

const rules = () => require('../../modules/typescript/resolve.js');

/** The kind of module that the compiler would make. @param {string} file */
function wantedFor(file) {
  if (/\.mts$/i.test(file)) return 'module';
  if (/\.cts$/i.test(file)) return 'commonjs';
  const type = scopeOf(file)?.type;
  if (type === 'module' || type === 'commonjs') return type;
  return /^(?:commonjs|node)/.test(configFor(file).options.module) ? 'commonjs' : 'either';
}

let warned = false;

/** @param {string} file @param {string} code */
function warnOfMetadata(file, code) {
  if (warned || !configFor(file).options.emitDecoratorMetadata || !code.includes('__decorateClass')) return;
  warned = true;
  require('native:host').write(
    2,
    `phased: ${file}: emitDecoratorMetadata has no effect, because esbuild knows no types\n`,
  );
}

/** The last that was transformed. `import` asks for a CommonJS file before it runs, and again as it does. */
let last = { file: '', source: '', code: '', format: '', mappings: '' };

/** @param {string} source @param {string} file */
function toJavaScript(source, file) {
  typed.inUse = true;
  if (last.file !== file || last.source !== source) {
    const { code, format, mappings } = transform(source, file, wantedFor(file));
    if (format === 'module') require('native:source_maps').set(require('./urls.js').toUrl(file), mappings);
    warnOfMetadata(file, code);
    last = { file, source, code, format, mappings };
  }
  return last;
}

/**
 * The real path that a request means by TypeScript's rules, or nothing.
 * @param {string} request
 * @param {string} from The file that asks.
 * @param {boolean} isLastResort A JavaScript file has these rules only where Node's have failed.
 */
function resolve(request, from, isLastResort) {
  if (isLastResort ? from.includes('/node_modules/') && !isTyped(from) : !isTyped(from)) return undefined;
  if (require('./builtins.js').builtinName(request)) return undefined;
  const path = rules().resolve(request, from);
  return path && require('native:module_files').realPath(path);
}

module.exports = { resolve, toJavaScript };
