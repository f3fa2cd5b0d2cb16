// node:child_process.
const { codedError } = require('../../format/errors.js');
const { validateArray } = require('../../format/validate.js');
const { ChildProcess, spawn } = require('../child_process/child.js');
const { execFile } = require('../child_process/exec.js');
const { checkText, optionsOf, pathText, readExec } = require('../child_process/options.js');
const { expand } = require('../child_process/stdio.js');
const { execFileSync, execSync, spawnSync } = require('../child_process/sync.js');
const process = require('./process.js');

const EVALUATES = ['-e', '--eval', '-p', '--print', '-pe'];

/** @param {string} command @param {unknown} [options] @param {unknown} [callback] */
function exec(command, options, callback) {
  if (typeof options === 'function') [options, callback] = [undefined, options];
  return module.exports.execFile(command, readExec(command, options), callback);
}

/** Our own options, without the code of `-e`, which the child would run in place of its file. @param {boolean} isUs */
function inheritedOptions(isUs) {
  const { mode, preloads } = require('native:host').options;
  const words = /** @type {string[]} */ (process.execArgv).filter(
    (word, at, all) => !EVALUATES.includes(word.split('=')[0]) && !EVALUATES.includes(all[at - 1]),
  );
  // What `phased run` was given is not among those.
  if (!isUs || require('native:flags').words.length) return words;
  return [...(mode === 'node' ? [] : ['--mode', mode]), ...preloads.flatMap((file) => ['--require', file]), ...words];
}

/** @param {unknown} modulePath @param {any} [args] @param {unknown} [given] */
function fork(modulePath, args, given) {
  const file = pathText(modulePath, 'modulePath');
  if (args && typeof args === 'object' && !Array.isArray(args)) [args, given] = [[], args];
  validateArray((args ??= []), 'args');
  const options = optionsOf(given ?? undefined);
  const execPath = options.execPath || process.execPath;
  const execArgv = options.execArgv || inheritedOptions(execPath === process.execPath);
  checkText(execPath, 'options.execPath');
  execArgv.forEach((/** @type {unknown} */ word, /** @type {number} */ at) =>
    checkText(`${word}`, `options.execArgv[${at}]`),
  );
  let { stdio } = options;
  if (!Array.isArray(stdio))
    stdio = [...expand(typeof stdio === 'string' ? stdio : options.silent ? 'pipe' : 'inherit'), 'ipc'];
  if (!stdio.includes('ipc')) {
    const message = "Forked processes must have an IPC channel, missing value 'ipc' in options.stdio";
    throw codedError(Error, 'ERR_CHILD_PROCESS_IPC_REQUIRED', message);
  }
  return spawn(execPath, [...execArgv, file, ...args], { ...options, stdio, shell: false });
}

for (const start of [exec, execFile]) {
  const promised = (/** @type {unknown[]} */ ...args) => {
    const { promise, resolve, reject } = Promise.withResolvers();
    const child = Reflect.apply(start, undefined, [
      ...args,
      (/** @type {Error | null} */ error, /** @type {unknown} */ stdout, /** @type {unknown} */ stderr) =>
        error ? reject(Object.assign(error, { stdout, stderr })) : resolve({ stdout, stderr }),
    ]);
    return Object.assign(promise, { child });
  };
  Object.defineProperty(promised, 'name', { value: start.name });
  Object.defineProperty(start, Symbol.for('nodejs.util.promisify.custom'), { value: promised });
}

module.exports = { ChildProcess, exec, execFile, execFileSync, execSync, fork, spawn, spawnSync };
