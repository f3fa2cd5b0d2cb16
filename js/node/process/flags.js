// Starts a program that was given options of Node's. cli/node.c lists them, and acts on those that `run` has too.
const { gc, words: commandLine } = require('native:flags');
const { invalidArgValue } = require('../../format/errors.js');
const process = require('../lib/process.js');
const entry = require('../modules/entry.js');
const nodeOptions = require('./node-options.js');

const words = [...nodeOptions.words, ...commandLine];
const CODE_FOLLOWS = /^(?:-p?e|-p|--eval|--print)$/;

/** Whether the option was given. @param {string} name */
const has = (name) => words.some((word) => word.replaceAll('_', '-') === name);

/** The value of each time that it was. @param {string} name */
const valuesOf = (name) =>
  words.flatMap((word, at) => {
    if (CODE_FOLLOWS.test(words[at - 1])) return [];
    return word === name ? [words[at + 1] ?? ''] : word.startsWith(`${name}=`) ? [word.slice(name.length + 1)] : [];
  });

function applySettings() {
  if (has('--expose-gc')) Object.assign(globalThis, { gc });
  if (has('--enable-source-maps')) process.setSourceMapsEnabled(true);
  if (has('--no-warnings')) process.noProcessWarnings = true;
  if (has('--no-deprecation')) process.noDeprecation = true;
  if (has('--throw-deprecation')) process.throwDeprecation = true;
  if (has('--trace-deprecation')) process.traceDeprecation = true;
  if (has('--trace-warnings')) process.traceProcessWarnings = true;
  for (const name of valuesOf('--disable-warning')) require('./warnings.js').disabled.add(name);
  for (const name of nodeOptions.refused) process.emitWarning(`phased ignores ${name} in NODE_OPTIONS`);
  // A variable keeps its first value, and the last file is to win.
  for (const file of valuesOf('--env-file').reverse()) process.loadEnvFile(file);
}

/** @type {typeof entry.runMain} */
function runMain(file, source, launch) {
  applySettings();
  const type = valuesOf('--input-type').at(-1) ?? 'commonjs';
  if (type !== 'commonjs' && type !== 'module')
    throw invalidArgValue('--input-type', type, "must be 'commonjs' or 'module'");
  const prints = has('-p') || has('-pe') || has('--print') || valuesOf('--print').length;
  if (prints)
    source = `process.once('exit', ((value) => () => console.log(value))((0, eval)(${JSON.stringify(source)})))`;
  // An `export` makes any text a module, and adds no line before it.
  else if (type === 'module' && source !== undefined) source += '\n;export {};';

  const imports = valuesOf('--import');
  if (!imports.length) return entry.runMain(file, source, launch);
  entry.preloadGiven();
  const { state } = require('./lifecycle.js');
  const text = imports.map((specifier) => `await import(${JSON.stringify(specifier)});`).join('');
  require('../modules/esm.js').runMain(`${process.cwd().replace(/\/$/, '')}/[import]`, text);
  state.loaded.push(() => require('native:schedule').nextTick(entry.runMain, file, source, launch));
}

module.exports = { runMain, valuesOf };
