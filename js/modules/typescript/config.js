// tsconfig.json files, each read once.
const host = require('native:host');
const files = require('native:module_files');

/**
 * @typedef {object} Config
 * @property {Record<string, any>} options Its `compilerOptions` over those that it extends. `baseUrl` is absolute.
 * @property {string} fingerprint Of those options.
 * @property {string} [pathsFolder] Of the file that gave `paths`.
 * @property {string[]} [roots] The files and folders that it names in `files` and `include`.
 * @property {string[]} [references] The files of the projects that it refers to.
 */

// A string or comment that never ends is passed over whole, or each opening inside it would be searched from too.
const COMMENT = /\/\/.*|\/\*[^]*?\*\/|("(?:[^"\\\n]|\\.)*"?|\/\*[^]*)/g;
const LAST_COMMA = /("(?:[^"\\\n]|\\.)*"?)|,(?=\s*[}\]])/g;
const MAX_LENGTH = 2 ** 20;
const MAX_BASES = 100;

/** @type {Config} */
const NONE = { options: {}, fingerprint: '' };
/** By a config's file. @type {Map<string, Config>} */
const configs = new Map();
/** By any folder. @type {Map<string, Config>} */
const nearest = new Map();

const isFile = (/** @type {string} */ path) => (files.kind(path) & files.FILE) !== 0;
/** The root is ''. @param {string} path */
const parentOf = (path) => path.slice(0, Math.max(0, path.lastIndexOf('/')));
/** @param {string} folder @param {string} path */
const within = (folder, path) => `/${require('native:path').stepsOf(path[0] === '/' ? path : `${folder}/${path}`)}`;
/** @param {unknown} value @returns {string[]} */
const textsOf = (value) => [value].flat().filter((item) => typeof item === 'string');

/** @param {string} file @param {string} problem */
function invalid(file, problem) {
  const error = Object.assign(new Error(`Invalid config ${file}: ${problem}`), { code: 'ERR_INVALID_TSCONFIG' });
  error.stack = `${error}`;
  return error;
}

/** JSON with comments and last commas. They become spaces, so that an error keeps its place. @param {string} file */
function parse(file) {
  const blank = (/** @type {string} */ match, /** @type {string} */ string) => string ?? match.replace(/[^\n]/g, ' ');
  const source = host.readText(file);
  if (source.length > MAX_LENGTH) throw invalid(file, 'it is over the limit of 1 MiB');
  const text = source.replace(COMMENT, blank).replace(LAST_COMMA, blank);
  try {
    return Object(text.trim() ? JSON.parse(text) : {});
  } catch (error) {
    throw invalid(file, /** @type {Error} */ (error).message);
  }
}

/** @param {string} path */
const configAt = (path) => [path, `${path}.json`, `${path}/tsconfig.json`].find(isFile);

/** @param {string} request @param {string} folder */
function findInPackages(request, folder) {
  const [, name, rest] = /** @type {string[]} */ (/^((?:@[^/]*\/)?[^/]*)(.*)$/s.exec(request));
  for (let at = folder; ; at = parentOf(at)) {
    const root = `${at}/node_modules/${name}`;
    const { exports, tsconfig } = isFile(`${root}/package.json`) ? parse(`${root}/package.json`) : Object();
    const entry = exports?.[`.${rest}`] ?? (rest ? undefined : (tsconfig ?? exports));
    const [named] = textsOf([entry, entry?.require, entry?.default]).filter((path) => path.endsWith('.json'));
    const file = configAt(named ? `${root}/${named}` : root + rest);
    if (file || !at) return file;
  }
}

/**
 * @param {string} file
 * @param {string[]} heirs The configs that are being read, and extend this one.
 * @param {{bases: number}} count A base counts each time that it is extended.
 * @returns {Config}
 */
function read(file, heirs = [], count = { bases: 0 }) {
  if (heirs.includes(file)) throw invalid(file, 'it extends itself');
  if (count.bases++ > MAX_BASES) throw invalid(heirs[0], `it extends more than the limit of ${MAX_BASES} configs`);
  const fields = parse(file);
  const folder = parentOf(file);
  const place = (/** @type {string} */ path) =>
    within(folder, path.replace('${configDir}', parentOf(heirs[0] ?? file)));
  /** @type {Config} */
  const config = { options: {}, fingerprint: '' };
  for (const request of textsOf(fields.extends)) {
    const found = /^\.{0,2}\//.test(request) ? configAt(place(request)) : findInPackages(request, folder);
    if (!found) throw invalid(file, `it extends '${request}', which cannot be found`);
    const base = read(files.realPath(found), [...heirs, file], count);
    Object.assign(config.options, base.options);
    config.pathsFolder = base.pathsFolder ?? config.pathsFolder;
    config.roots = base.roots ?? config.roots;
  }
  const own = Object(fields.compilerOptions);
  Object.assign(config.options, own);
  if (typeof own.baseUrl === 'string') config.options.baseUrl = place(own.baseUrl);
  for (const name of ['jsx', 'module'])
    if (typeof own[name] === 'string') config.options[name] = own[name].toLowerCase();
  if (own.paths) {
    config.pathsFolder = folder;
    const fill = (/** @type {string} */ path) => (path.includes('${configDir}') ? place(path) : path);
    config.options.paths = Object.entries(own.paths).map(([pattern, targets]) => [pattern, textsOf(targets).map(fill)]);
  }
  if (fields.files || fields.include) {
    config.roots = [...textsOf(fields.files), ...textsOf(fields.include)].map((path) =>
      place(path.replace(/[^/]*[*?].*/s, '')),
    );
  }
  config.references = textsOf([fields.references].flat().map((reference) => reference?.path)).flatMap(
    (path) => configAt(place(path)) ?? [],
  );
  // A null takes back what a base has set.
  for (const name of Object.keys(config.options)) if (config.options[name] === null) delete config.options[name];
  config.fingerprint = JSON.stringify(config.options);
  return config;
}

/** @param {string} file */
function load(file) {
  if (!configs.has(file)) configs.set(file, read(file));
  return /** @type {Config} */ (configs.get(file));
}

/** @param {string} folder @returns {Config} */
function nearestTo(folder) {
  let config = nearest.get(folder);
  if (!config) {
    const file = [`${folder}/tsconfig.json`, `${folder}/jsconfig.json`].find(isFile);
    config = file ? load(file) : folder && !folder.endsWith('/node_modules') ? nearestTo(parentOf(folder)) : NONE;
    nearest.set(folder, config);
  }
  return config;
}

/** The nearest config, or the one among its references that includes the file where it does not. @param {string} file */
function configFor(file) {
  const config = nearestTo(parentOf(file));
  const includes = (/** @type {Config} */ { roots }) => roots?.some((root) => `${file}/`.startsWith(`${root}/`));
  if (!config.roots || !config.references?.length || includes(config)) return config;
  return config.references.map(load).find(includes) ?? config;
}

module.exports = { configFor, within };
