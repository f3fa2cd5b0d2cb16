// ES modules by Node's rules.
const host = require('native:host');
const files = require('native:module_files');
const { ModuleGraph } = require('../../modules/graph.js');
const lifecycle = require('../process/lifecycle.js');
const commonjs = require('./commonjs.js');
const { folderOf, formatOf, isTyped, typed } = require('./packages.js');
const { within, toUrl, toPath } = require('./urls.js');

const [PENDING, REJECTED] = [0, 2];
const ENCODED_SLASH = /%2f|%5c/gi;
const HIDDEN_IMPORT = /\b(?:Function|eval)\(.{0,80}\bimport\(/;
const DATA = /^data:([^,;]*)[^,]*?(;base64)?,(.*)$/s;

const builtins = () => require('./builtins.js');
const facades = () => require('./facades.js');
const resolver = () => require('./resolve.js');

/** @param {ErrorConstructor} Base @param {string} code @param {string} message */
const coded = (Base, code, message) => require('../../format/errors.js').codedError(Base, code, message);

/** @type {string | undefined} */
let mainUrl;
/** The URLs of files, by the folder and specifier that found them. @type {Map<string, string>} */
const resolved = new Map();
/** By URL, what TypeScript wants of a file that is about to load, and what a CommonJS file has. @type {Map<string, string[]>[]} */
const [promised, facadeNames] = [new Map(), new Map()];

/**
 * The engine does not say which script made a function from text. Compiled CommonJS does so to keep its `import()`,
 * and this finds the latest file that does.
 */
const fileThatHidesImport = () =>
  Object.keys(commonjs.Module._cache).findLast(
    (file) => files.kind(file) & files.FILE && HIDDEN_IMPORT.test(host.readText(file)),
  );

/** The file behind a module's URL or a script's name. @param {string} referrer */
function fileOf(referrer) {
  if (referrer.startsWith('file:')) return toPath(referrer);
  return referrer[0] === '/'
    ? referrer
    : within(require('native:process').cwd(), referrer.replace(/^data:.*/s, '[data]'));
}

/**
 * What a specifier points at, whether or not it is there: a path and the URL's query, or another kind of URL.
 * @param {string} specifier
 * @param {string} referrer
 * @returns {[string, string?]}
 */
function locate(specifier, referrer) {
  const scheme = /^[a-z][a-z\d+.-]*:/i.exec(specifier)?.[0];
  if (scheme && scheme !== 'file:') return [specifier];
  const from = fileOf(referrer);
  if (!scheme && !/^(?:\/|\.\.?(?:\/|$))/.test(specifier)) {
    const target = resolver().typedFile(specifier, from, false) ?? resolver().resolveBare(specifier, from);
    return target[0] === '/' ? [target, ''] : [target];
  }
  const [, path, query] = /** @type {string[]} */ (/^([^?#]*)(.*)$/s.exec(specifier));
  const target = within(folderOf(from), toPath(path.replace(ENCODED_SLASH, encodeURIComponent)));
  if (path.search(ENCODED_SLASH) >= 0) {
    const message = `Invalid module "${target}" must not include encoded "/" or "\\" characters imported from ${from}`;
    throw coded(TypeError, 'ERR_INVALID_MODULE_SPECIFIER', message);
  }
  return [/(?:^|\/)\.{0,2}$/.test(path) && target !== '/' ? `${target}/` : target, query];
}

/** The real path of the file that a located path means. @param {string} path @param {string} referrer */
function fileFor(path, referrer) {
  const { fileAt, typedFile } = resolver();
  if (!typed.inUse) return fileAt(path);
  const from = fileOf(referrer);
  // A package's own JavaScript is not passed over for the sources that it ships beside it.
  const preferred = path.includes('/node_modules/') ? undefined : typedFile(path, from, false);
  return preferred ?? fileAt(path) ?? typedFile(path, from, true);
}

/** @param {string} specifier @param {string} referrer @param {() => string[]} [names] */
function resolve(specifier, referrer, names) {
  const url = resolveUrl(specifier, referrer, names);
  const isForTyped = names && typed.inUse && url.startsWith('file:') && isTyped(referrer);
  return isForTyped ? urlWithNames(url, names) : url;
}

/**
 * TypeScript may import any name from CommonJS, whether or not the file's text shows it. If the facade that is there
 * lacks one, another is made.
 * @param {string} url
 * @param {() => string[]} names
 */
function urlWithNames(url, names) {
  if (isTyped(url)) return url;
  const wanted = names().filter((name) => name !== '*');
  const known = facadeNames.get(url);
  const target =
    known && !wanted.every((name) => known.includes(name)) ? `${url}#${encodeURIComponent(`${wanted}`)}` : url;
  if (!graph.has(target)) promised.set(target, wanted);
  return target;
}

/** @param {string} specifier @param {string} referrer @param {() => string[]} [names] */
function resolveUrl(specifier, referrer, names) {
  if (referrer === require('native:modules').EVAL_FILE) referrer = fileThatHidesImport() ?? referrer;
  const key = `${referrer.slice(0, referrer.lastIndexOf('/') + 1) || fileOf(referrer)}\0${specifier}`;
  const known = resolved.get(key);
  if (known) return known;
  const [target, query] = locate(specifier, referrer);
  if (query === undefined) {
    if (!target.startsWith('node:')) return target;
    const name = builtins().builtinName(target);
    if (!name) throw builtins().unknownBuiltin(target);
    return facades().builtinUrl(name, names?.() ?? []);
  }
  const file = fileFor(target, referrer);
  if (file) {
    const url = toUrl(file) + query;
    resolved.set(key, url);
    return url;
  }
  const [code, problem] =
    files.kind(target) & files.FOLDER
      ? ['ERR_UNSUPPORTED_DIR_IMPORT', `Directory import '${target}' is not supported resolving ES modules`]
      : ['ERR_MODULE_NOT_FOUND', `Cannot find module '${target}'`];
  throw Object.assign(coded(Error, code, `${problem} imported from ${fileOf(referrer)}`), { url: toUrl(target) });
}

/** @param {string} url @param {string | undefined} type @param {string} [referrer] */
function check(url, type, referrer) {
  const json = url.includes('json') && /^file:[^?#]*\.json(?:$|[?#])|^data:application\/json[,;]/.test(url);
  if (type === undefined) {
    if (!json || (referrer && isTyped(fileOf(referrer)))) return;
    throw coded(TypeError, 'ERR_IMPORT_ATTRIBUTE_MISSING', `Module "${url}" needs an import attribute of "type: json"`);
  }
  if (type !== 'json') {
    const message = `Import attribute "type" with value "${type}" is not supported in ${url}`;
    throw coded(TypeError, 'ERR_IMPORT_ATTRIBUTE_UNSUPPORTED', message);
  }
  if (!json) throw coded(TypeError, 'ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE', `Module "${url}" is not of type "json"`);
}

/** @param {string} url */
function loadData(url) {
  const [, type, base64, body = ''] = DATA.exec(url) ?? [];
  const decoded = require('../lib/querystring.js').unescape(body);
  const text = base64 ? require('../lib/buffer.js').Buffer.from(decoded, 'base64').toString() : decoded;
  if (type === 'application/json') return facades().valueFacade(JSON.parse(text));
  if (/^(?:text|application)\/javascript$/.test(type)) return text;
  throw coded(RangeError, 'ERR_UNKNOWN_MODULE_FORMAT', `Unknown module format: ${type} for URL ${url}`);
}

/** @param {string} file @param {string} url */
function loadTyped(file, url) {
  const { code, format, mappings } = require('./typescript.js').toJavaScript(host.readText(file), file);
  if (format !== 'module') return facades().commonJsFacade(file, code);
  require('native:source_maps').set(url, mappings);
  return code;
}

/** @param {string} url */
function loadFile(url) {
  const file = toPath(url);
  if (isTyped(file)) return loadTyped(file, url);
  const format = formatOf(file);
  if (format === 'json') return facades().jsonFacade(file);
  const extension = /[^/](\.[^./]*)$/.exec(file)?.[1] ?? '.js';
  if (!format && extension !== '.js') {
    throw coded(TypeError, 'ERR_UNKNOWN_FILE_EXTENSION', `Unknown file extension "${extension}" for ${file}`);
  }
  const source = host.readText(file);
  if (format === 'module') return source;
  if (!format) {
    const body = commonjs.compileUnlessModule(commonjs.compileWrapped, source, file);
    if (!body) return source;
    if (!commonjs.Module._cache[file]) commonjs.precompiled.set(file, body);
  }
  const facade = facades().commonJsFacade(file, source, promised.get(url));
  facadeNames.set(url, facade.names);
  return facade;
}

/** @param {string} url */
function load(url) {
  if (url.startsWith('file:')) return loadFile(url);
  if (url.startsWith('node:')) return facades().builtinFacade(url);
  if (url.startsWith('data:')) return loadData(url);
  const message = 'Only URLs with a scheme in: file and data are supported by the default ESM loader.';
  throw coded(Error, 'ERR_UNSUPPORTED_ESM_URL_SCHEME', `${message} Received protocol '${url.split(':')[0]}:'`);
}

/** @param {Record<string, unknown>} meta @param {string} url */
function fillMeta(meta, url) {
  if (url.startsWith('file:')) Object.assign(meta, { dirname: folderOf(toPath(url)), filename: toPath(url) });
  meta.main = url === mainUrl;
  meta.resolve = function resolve(/** @type {unknown} */ specifier) {
    const [target, query] = locate(`${specifier}`, url);
    return query === undefined ? target : toUrl(fileFor(target, url) ?? target) + query;
  };
  meta.url = url;
}

/** As many as Node 26 takes for a module that imports nothing. */
const importJobs = { before: 3, afterNew: 4, afterKnown: 1 };

const graph = new ModuleGraph({ resolve, check, load, meta: fillMeta, importJobs });

/** @param {string} url @param {string} [source] */
const moduleAt = (url, source) =>
  source === undefined || graph.has(url) ? graph.load(url) : graph.compile(url, source);

/**
 * As Node does, this evaluates inside a microtask, so the module's promise jobs come before its ticks.
 * @param {string} file Or a worker's data: URL, which needs no source.
 * @param {string} [source]
 */
function runMain(file, source) {
  const url = (mainUrl = lifecycle.state.awaiting = file.startsWith('data:') ? file : toUrl(file));
  host.queueMicrotask(async () => {
    try {
      await graph.evaluate(moduleAt(url, source));
      lifecycle.state.awaiting = undefined;
    } catch (error) {
      lifecycle.state.awaiting = undefined;
      lifecycle.uncaught(error, 'unhandledRejection');
    }
    for (const callback of lifecycle.state.loaded.splice(0)) callback();
  });
}

/** @param {InstanceType<typeof import('../../modules/graph.js').ModuleRecord>} record */
const isRunningCommonJs = ({ url, body }) =>
  typeof body !== 'string' && url.startsWith('file:') && commonjs.Module._cache[toPath(url)]?.loaded === false;

/**
 * What `require` makes of an ES module.
 * @param {string} file
 * @param {string} source
 * @param {string | null} [parent] The file that asks.
 */
function requireModule(file, source, parent) {
  const url = toUrl(file);
  const record = moduleAt(url, source);
  const needed = graph.unevaluated(record);
  if (needed.some((module) => module.isEvaluating || isRunningCommonJs(module))) {
    const message = `Cannot require() ES Module ${file} in a cycle.${parent ? ` (from ${parent})` : ''}`;
    throw coded(Error, 'ERR_REQUIRE_CYCLE_MODULE', message);
  }
  const evaluation = needed.some(({ awaits }) => awaits) ? undefined : graph.evaluate(record);
  if (evaluation && host.promiseState(evaluation) === REJECTED) throw host.promiseResult(evaluation);
  if (!evaluation || host.promiseState(evaluation) === PENDING) {
    const message = 'require() cannot be used on an ESM graph with top-level await. Use import() instead.';
    throw coded(Error, 'ERR_REQUIRE_ASYNC_MODULE', `${message}\n  From ${parent}\n  Requiring ${file}`);
  }
  const namespace = graph.namespace(record);
  if ('module.exports' in namespace) return namespace['module.exports'];
  if (!('default' in namespace) || '__esModule' in namespace) return namespace;

  // Compilers take `default` for the default export only where they see this mark.
  const from = JSON.stringify(url);
  const text = `export * from ${from}; export { default } from ${from}; export const __esModule = true;`;
  const marked = moduleAt(`${url}#require`, text);
  graph.evaluate(marked);
  return graph.namespace(marked);
}

module.exports = { graph, runMain, requireModule };
