// Signals as events of `process`, and process.kill.
const { inContext } = require('native:schedule');
const native = require('native:process');
const { emit } = require('./lifecycle.js');

const LAST_NAMED = 31;

/** @type {Map<unknown, number>} */
const numbers = new Map();
for (let number = 1; number <= LAST_NAMED; number++) numbers.set(`SIG${native.signalName(number)}`, number);
for (const [alias, name] of Object.entries({ SIGIOT: 'SIGABRT', SIGIO: 'SIGPOLL' })) {
  numbers.set(alias, /** @type {number} */ (numbers.get(name)));
}

/** @type {Map<number, {names: Set<string>, source: import('native:process_sources').Source}>} */
const taken = new Map();

/** A listener does not keep the loop alive, and a worker's hears nothing. @param {string} name */
function listen(name) {
  const number = numbers.get(name);
  if (number === undefined || require('native:threads').id) return;
  const names = taken.get(number)?.names ?? new Set();
  if (!names.size) {
    const deliver = inContext(() => [...names].forEach((event) => emit(event, event, number)));
    taken.set(number, { names, source: require('native:process_sources').onSignal(number, deliver).unref() });
  }
  names.add(name);
}

/** Gives the signal its default action back. @param {string} name */
function forget(name) {
  const number = numbers.get(name) ?? 0;
  const entry = taken.get(number);
  if (!entry?.names.delete(name) || entry.names.size) return;
  entry.source.close();
  taken.delete(number);
}

/** @param {any} pid @param {any} [signal] */
function kill(pid, signal) {
  const errors = require('../../format/errors.js');
  if (pid === null || pid === undefined || Number(pid) !== (pid | 0)) throw errors.invalidArgType('pid', 'number', pid);
  const number = signal === (signal | 0) ? signal : numbers.get(signal || 'SIGTERM');
  if (number === undefined) throw errors.codedError(TypeError, 'ERR_UNKNOWN_SIGNAL', `Unknown signal: ${signal}`);
  const errno = native.kill(pid, number);
  if (errno) throw errors.errnoError(errno, 'kill');
  return true;
}

module.exports = { numbers, listen, forget, kill };
