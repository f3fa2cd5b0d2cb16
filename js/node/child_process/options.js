// Checks what spawn() and its kin are given, and makes a command of it.
const { codedError, invalidArgType, invalidArgValue } = require('../../format/errors.js');
const check = require('../../format/validate.js');
const process = require('../lib/process.js');
const environment = require('../process/env.js');
const { numbers } = require('../process/signals.js');

const SHELL = '/bin/sh';
/** How much exec() and the synchronous calls collect, unless they are told otherwise. */
const MAX_BUFFER = 1024 * 1024;

/** @typedef {Record<string, any>} Options */

let warnedOfShell = false;

/** @param {unknown} value @param {string} name */
function checkNoNul(value, name) {
  if (typeof value === 'string' && value.includes('\0'))
    throw invalidArgValue(name, value, 'must be a string without null bytes');
}

/** @param {unknown} value @param {string} name */
function checkText(value, name) {
  check.validateString(value, name);
  checkNoNul(value, name);
}

/** @param {unknown} value @param {string} name @returns {string} */
const pathText = (value, name) => require('../fs/arguments.js').pathOf(value, name).toString();

/** Takes a name in any case, or a number that has one. @param {any} signal @returns {number} */
function signalNumber(signal) {
  const number = typeof signal === 'string' ? numbers.get(signal.toUpperCase()) : signalName(signal) && signal;
  if (number) return number;
  throw codedError(TypeError, 'ERR_UNKNOWN_SIGNAL', `Unknown signal: ${signal}`);
}

/** @param {unknown} number @returns {string | undefined} */
function signalName(number) {
  if (number === numbers.get('SIGIO')) return 'SIGIO';
  for (const [name, value] of numbers) if (value === number) return /** @type {string} */ (name);
}

/** The exit code and the signal, of which one is null. @param {number} ending @returns {[number | null, string | null]} */
const describeEnding = (ending) => (ending < 0 ? [null, signalName(-ending) ?? `SIG${-ending}`] : [ending, null]);

/** Checks the limits, and returns the number of the signal that enforces them. @param {Options} options */
function checkLimits({ timeout, maxBuffer, killSignal }) {
  if (timeout != null) check.validateInteger(timeout, 'timeout', 0);
  if (maxBuffer != null) check.validateNumber(maxBuffer, 'options.maxBuffer', 0);
  if (killSignal != null && typeof killSignal !== 'string' && typeof killSignal !== 'number')
    throw invalidArgType('options.killSignal', ['string', 'number'], killSignal);
  return signalNumber(killSignal ?? 'SIGTERM');
}

/** A copy with no prototype, so that nothing that is added to Object.prototype counts as an option. @param {any} options @returns {Options} */
function optionsOf(options = {}) {
  check.validateObject(options, 'options');
  return { __proto__: null, ...options };
}

/** Inherited variables count too. @param {Options} given */
function pairsOf(given) {
  const env = given === environment.env ? Object.setPrototypeOf(environment.copyEnv(), null) : given;
  const pairs = [];
  for (const name in env) {
    const value = env[name];
    if (value === undefined) continue;
    const pair = `${name}=${value}`;
    if (pair.includes('\0')) [name, value].forEach((part) => checkNoNul(`${part}`, `options.env['${name}']`));
    pairs.push(pair);
  }
  return pairs;
}

function warnOfShell() {
  if (warnedOfShell) return;
  warnedOfShell = true;
  const message =
    'Passing args to a child process with shell option true can lead to security vulnerabilities, ' +
    'as the arguments are not escaped, only concatenated.';
  process.emitWarning(message, 'DeprecationWarning', 'DEP0190');
}

/** The arguments of spawn(), as the options that ChildProcess.spawn() takes. @param {any} file @param {any} [args] @param {any} [given] */
function readSpawn(file, args, given) {
  checkText(file, 'file');
  if (!file) throw invalidArgValue('file', file, 'cannot be empty');
  if (args != null && typeof args !== 'object') throw invalidArgType('args', 'object', args);
  if (args != null && !Array.isArray(args)) [args, given] = [[], args];
  args = [...(args ?? [])];
  for (let i = 0; i < args.length; i++) checkNoNul(args[i], `args[${i}]`);

  const options = optionsOf(given);
  const { argv0, cwd, shell } = options;
  if (cwd != null) options.cwd = pathText(cwd, 'options.cwd');
  for (const name of ['detached', 'windowsHide', 'windowsVerbatimArguments'])
    if (options[name] != null) check.validateBoolean(options[name], `options.${name}`);
  for (const name of ['uid', 'gid']) if (options[name] != null) check.validateInt32(options[name], `options.${name}`);
  if (shell != null && typeof shell !== 'boolean' && typeof shell !== 'string')
    throw invalidArgType('options.shell', ['boolean', 'string'], shell);
  if (argv0 != null) checkText(argv0, 'options.argv0');
  if (shell) {
    checkNoNul(shell, 'options.shell');
    if (args.length) warnOfShell();
    [file, args] = [shell === true ? SHELL : shell, ['-c', [file, ...args].join(' ')]];
  }
  return Object.assign(options, {
    file,
    args: [argv0 ?? file, ...args],
    envPairs: pairsOf(options.env || process.env),
  });
}

/** @param {unknown[]} words @param {string} name */
function pack(words, name) {
  const packed = [...words.map(String), ''].join('\0');
  if (packed.split('\0').length > words.length + 1) for (const word of words) checkNoNul(String(word), name);
  return packed.toWellFormed();
}

/** A program that starts `process.execPath`, by itself or in a shell's command, takes it for Node. @param {Options} options */
function startsUs({ file, args, shell, envPairs }) {
  const { execPath } = process;
  if (!shell) return file === execPath;
  const command = `${args?.at(-1)}`;
  const variables = [...command.matchAll(/\$\{?(\w+)/g)];
  return command.includes(execPath) || variables.some(([, name]) => envPairs?.includes(`${name}=${execPath}`));
}

/** @param {Options} options @param {number[]} streams @param {string[]} [variables] Beside those of the options. @returns {Command} */
function commandOf(options, streams, variables = []) {
  const { file, args = [file], envPairs = pairsOf(process.env), cwd, detached, uid, gid } = options;
  return {
    file: file.toWellFormed(),
    args: pack(args, 'options.args'),
    env: pack([...envPairs, ...variables], 'options.env') + (startsUs(options) ? 'PHASED_AS_NODE=1\0' : ''),
    cwd: cwd?.toWellFormed() ?? '',
    streams,
    detached: Boolean(detached),
    uid: uid ?? -1,
    gid: gid ?? -1,
  };
}

/** The optional arguments of execFile(). @param {any} args @param {any} [options] @param {any} [callback] @returns {[unknown[], Options, Function | undefined]} */
function readExecFile(args, options, callback) {
  if (typeof args === 'function') [args, options, callback] = [null, null, args];
  else if (args && typeof args === 'object' && !Array.isArray(args)) [args, options, callback] = [null, args, options];
  if (typeof options === 'function') [options, callback] = [null, options];
  options = optionsOf(options ?? undefined);
  if (callback != null) check.validateFunction(callback, 'callback');
  return [args ?? [], options, callback];
}

/** The options of exec(), which always has a shell. @param {unknown} command @param {any} options @returns {Options} */
function readExec(command, options) {
  checkText(command, 'command');
  options = { __proto__: null, ...options };
  if (typeof options.shell !== 'string' || !options.shell) options.shell = true;
  return options;
}

module.exports = {
  MAX_BUFFER,
  checkLimits,
  checkText,
  commandOf,
  describeEnding,
  optionsOf,
  pathText,
  readExec,
  readExecFile,
  readSpawn,
  signalNumber,
};
