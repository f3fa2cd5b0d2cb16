// Runs a file that was written for Mocha. It loads as any program does.
const { Module, place } = require('../../modules/commonjs.js');
const { typed } = require('../../modules/packages.js');
const lifecycle = require('../../process/lifecycle.js');
const { findPackage, listOf, loadTool, refuse } = require('../project.js');
const { runFile } = require('../suite.js');
const { bdd, listener, millisecondsOf, root, tdd } = require('./interface.js');

/** They only compile TypeScript, JSX and imports, which phased does itself. */
const COMPILER =
  /^(?:ts-node|tsx|esm|esbuild-register|sucrase|tsconfig-paths|source-map-support|@swc(?:-node)?\/register)(?:\/|$)/;

const whenLoaded = () => new Promise((resolve) => lifecycle.whenLoaded(() => resolve(undefined)));

/** Loads a module of `require`, and takes its root hooks and global fixtures. @param {string} request @param {string} folder */
async function preload(request, folder) {
  if (/^ts-node(?:\/register|$)/.test(request)) require('./ts-node.js').register();
  if (COMPILER.test(request)) return void (typed.inUse = true);
  const path = findPackage(`./${request}`, `${folder}/_`) ?? findPackage(request, `${folder}/_`);
  if (!path) throw refuse(`Mocha's options require '${request}', which was not found from ${folder}`);
  const { mochaHooks, mochaGlobalSetup, mochaGlobalTeardown } = Object(loadTool(path));
  const hooks = (typeof mochaHooks === 'function' ? await mochaHooks() : mochaHooks) ?? {};
  for (const [name, list] of Object.entries(hooks))
    for (const fn of listOf(list)) root.addHook(/** @type {'before'} */ (name.replace('All', '')), fn);
  const shared = {};
  for (const fn of listOf(mochaGlobalSetup)) await fn.call(shared);
  for (const fn of listOf(mochaGlobalTeardown)) root.cleanups.push(() => fn.call(shared));
}

/** `require('mocha')` gives the same functions. @param {string} file */
function standInForPackage(file) {
  const path = findPackage('mocha', file);
  if (path)
    Module._cache[path] = Object.assign(place(new Module(path), path), { exports: { ...bdd, ...tdd }, loaded: true });
}

/** @param {string} file @param {() => unknown} start Loads it. */
function run(file, start) {
  const options = require('./config.js').configFor(file);
  Object.assign(globalThis, bdd, tdd);
  standInForPackage(file);
  if (options.timeout !== undefined) root.rules.timeout = millisecondsOf(options.timeout || 0);
  root.settings.retries = options.retries && Number(options.retries);
  const load = async () => {
    for (const request of [...options.require, ...options.file]) await preload(request, options.root);
    start();
    await whenLoaded();
  };
  void runFile(root, load, () => Boolean(options.exit));
}

/** For a program that shows no sign of tests, and then declares some. */
function runOnDeclaration() {
  listener.onDeclare = () => {
    listener.onDeclare = () => {};
    void runFile(root, whenLoaded, () => false);
  };
  return bdd;
}

module.exports = { run, runOnDeclaration };
