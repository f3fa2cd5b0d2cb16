// ES modules by a browser's rules: URLs and an import map.
const { ModuleGraph } = require('../../modules/graph.js');
const { specifiersOf } = require('../../modules/imports.js');
const { pageUrl, resolveUrl, urlOfFile } = require('./address.js');
const { getText, isFile, isTyped, readFile, reportMissing } = require('./resources.js');

const RELATIVE = /^\.{0,2}\//;

/** @type {Map<string, string>} */
const importMap = new Map();
/** Downloads that have ended. @type {Map<string, {text?: string, error?: unknown}>} */
const downloads = new Map();

/** @param {string} json */
function addImportMap(json) {
  const { imports = {}, scopes } = JSON.parse(json);
  if (scopes) throw new TypeError("phased does not support an import map's scopes.");
  for (const [key, target] of Object.entries(imports)) {
    const [name, url] = [(RELATIVE.test(key) && resolveUrl(key)) || key, resolveUrl(target)];
    if (url && !importMap.has(name)) importMap.set(name, url);
  }
}

/** @param {string} specifier @param {string} referrer A module's URL or a script's name. */
function locate(specifier, referrer) {
  const base = /^[a-z][\w+.-]*:/i.test(referrer)
    ? referrer
    : /\.(?:[cm]?[jt]s|[jt]sx)$/i.test(referrer)
      ? urlOfFile(referrer)
      : pageUrl();
  const url = RELATIVE.test(specifier) || specifier.includes(':') ? resolveUrl(specifier, base) : undefined;
  const name = url ?? specifier;
  let best = '';
  for (const key of importMap.keys()) {
    if (key.length > best.length && (key === name || (key.endsWith('/') && name.startsWith(key)))) best = key;
  }
  if (best) return importMap.get(best) + name.slice(best.length);
  return (isTyped(base) && require('./typescript.js').locate(specifier, base)) || url;
}

/** @param {string} specifier @param {string} referrer */
function resolve(specifier, referrer) {
  const url = locate(specifier, referrer);
  if (url) return url;
  throw new TypeError(
    `Failed to resolve module specifier "${specifier}". Relative references must start with either "/", "./", or "../".`,
  );
}

/** @param {string} url */
function textAt(url) {
  let error = downloads.get(url)?.error;
  try {
    const text = isFile(url) ? readFile(url) : downloads.get(url)?.text;
    if (text !== undefined) return text;
  } catch (thrown) {
    error = thrown;
  }
  throw Object.assign(new TypeError(`Failed to fetch module: ${url}`, { cause: error }), { [MISSING]: url });
}

const MISSING = Symbol('the URL that failed');

/** @type {import('../../modules/graph.js').Resolver['load']} */
function load(url, type) {
  if (type !== 'json') return textAt(url);
  const value = JSON.parse(textAt(url));
  return { names: ['default'], fill: (set) => set('default', value) };
}

const graph = new ModuleGraph({
  resolve,
  load,
  meta: (meta, url) =>
    Object.assign(meta, { url, resolve: (/** @type {unknown} */ specifier) => resolve(`${specifier}`, url) }),
  prepare: (url) => new Promise((done) => gather(url, undefined, () => done(undefined))),
  importJobs: { before: 2, afterNew: 0, afterKnown: 0 },
});

/** The URLs that a module imports. One that is broken has none here, and fails when it is compiled. @param {string} url @param {string} [source] */
function neededBy(url, source) {
  try {
    return specifiersOf(source ?? textAt(url)).flatMap((specifier) => locate(specifier, url) ?? []);
  } catch {
    return [];
  }
}

/**
 * The compiler cannot wait, so all that a module needs from the network is downloaded first.
 * `done` is called from a task, or at once for text at hand that imports nothing.
 * @param {string} root @param {string | undefined} source @param {() => void} done
 */
function gather(root, source, done) {
  const seen = new Set();
  let left = 1;
  const arrive = () => --left || done();
  /** @param {string} url */
  function visit(url) {
    if (seen.has(url) || (url !== root && graph.has(url))) return;
    seen.add(url);
    left++;
    getText(url, (text, error) => {
      if (!isFile(url)) downloads.set(url, { text, error });
      if (text !== undefined) neededBy(url, text).forEach(visit);
      arrive();
    });
  }
  if (source === undefined) visit(root);
  else neededBy(root, source).forEach(visit);
  arrive();
}

/**
 * @param {string} url
 * @param {string} [source] If it is inline.
 * @param {() => void} [onReady]
 * @returns {import('./scripts.js').Pending}
 */
function loadModule(url, source, onReady = require('./progress.js').wake) {
  const report = (/** @type {unknown} */ error) => require('../scope/errors.js').reportException(error);
  let found = true;
  function evaluate() {
    try {
      graph.evaluate(source === undefined ? graph.load(url) : graph.compile(url, source)).catch(report);
    } catch (error) {
      const missing = Object(error)[MISSING];
      if (!missing) throw error;
      found = false;
      reportMissing(missing, Object(error).cause);
    }
  }
  const pending = {
    ready: false,
    run() {
      require('./run.js').runScript(evaluate, () => null, true);
      return found;
    },
  };
  gather(url, source, () => {
    pending.ready = true;
    onReady();
  });
  return pending;
}

module.exports = { graph, gather, addImportMap, loadModule };
