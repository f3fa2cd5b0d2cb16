// Mocha's options, from the `test` script, a .mocharc file and package.json.
const host = require('native:host');
const { within } = require('../../modules/urls.js');
const {
  defaultOf,
  findConfig,
  isFile,
  listOf,
  loadTool,
  refuse,
  refuseKeys,
  scriptWords,
  toolFinder,
} = require('../project.js');

const NAMES = ['cjs', 'js', 'mjs', 'yaml', 'yml', 'jsonc', 'json'].map((extension) => `.mocharc.${extension}`);
/** @type {Record<string, string | undefined>} */
const SHORT = { r: 'require', t: 'timeout', u: 'ui', import: 'require', timeouts: 'timeout' };
const SWITCHES = ['exit', 'delay'];

/** @param {string} path */
function read(path) {
  if (/\.ya?ml$/.test(path)) return loadTool(toolFinder(path, 'mocha', ['mocha'])('js-yaml')).load(host.readText(path));
  // JSON may have comments here.
  return /\.jsonc?$/.test(path) ? host.evaluate(`(${host.readText(path)}\n)`, path) : defaultOf(loadTool(path));
}

/** @param {string[]} words @returns {Record<string, any>} */
function parseFlags(words) {
  /** @type {Record<string, any>} */
  const flags = {};
  words.forEach((word, i) => {
    const name = /^--?(.+)/.exec(word)?.[1];
    const key = name && (SHORT[name] ?? name);
    if (key === 'require' || key === 'file') (flags[key] ??= []).push(words[i + 1]);
    else if (key) flags[key] = SWITCHES.includes(key) || words[i + 1];
  });
  return flags;
}

/** @param {string} file */
function configFor(file) {
  const { root, path: found, manifest } = findConfig(file, 'mocha', NAMES);
  const flags = parseFlags(scriptWords(manifest, 'mocha'));
  const path = flags.config ? within(root, flags.config) : found;
  const old = `${root}/test/mocha.opts`;
  const layers = [
    isFile(old) && parseFlags(host.readText(old).split(/[\s=]+/)),
    manifest?.mocha,
    path && read(path),
    flags,
  ];
  const options = Object.assign({ ui: 'bdd' }, ...layers);
  for (const key of ['require', 'file'])
    options[key] = [...new Set(layers.toReversed().flatMap((layer) => listOf(layer?.[key])))];
  const where = path ?? `${root}/package.json`;
  refuseKeys(where, options, ['delay']);
  if (options.ui !== 'bdd' && options.ui !== 'tdd')
    throw refuse(`Mocha's interface '${options.ui}' in ${where} is not supported`);
  return { ...options, root };
}

module.exports = { configFor };
