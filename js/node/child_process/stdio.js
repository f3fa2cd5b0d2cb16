// The forms of the `stdio` option.
const { IGNORE, PIPE } = require('native:child_process');
const { codedError, invalidArgValue } = require('../../format/errors.js');

const STANDARD = 3;
const WORDS = ['pipe', 'overlapped', 'ignore', 'inherit'];

/** The three entries that one word stands for. @param {string} word @returns {unknown[]} */
function expand(word) {
  if (!WORDS.includes(word)) throw invalidArgValue('stdio', word);
  return [word, word, word];
}

/** A socket, or a handle of one. @param {any} entry @returns {NetHandle | undefined} */
const handleOf = (entry) => [entry, entry?._handle].find((handle) => typeof handle?.descriptor === 'function');

/** @param {any} entry @param {number} place @returns {number} */
function streamOf(entry, place) {
  if (entry == null) return place < STANDARD ? PIPE : IGNORE;
  if (entry === 'pipe' || entry === 'overlapped' || entry === 'ipc') return PIPE;
  if (entry === 'ignore') return IGNORE;
  if (entry === 'inherit') return place;
  if (typeof entry === 'number') return entry < 0 ? PIPE : entry;
  const fd = typeof entry.fd === 'number' ? entry.fd : handleOf(entry)?.descriptor();
  if (fd >= 0) return fd;
  if (typeof entry !== 'string' && !ArrayBuffer.isView(entry)) throw invalidArgValue('stdio', entry);
  const shown = require('../../format/inspect/inspect.js').show(entry);
  const message = `Asynchronous forks do not support Buffer, TypedArray, DataView or string input: ${shown}`;
  throw codedError(TypeError, 'ERR_INVALID_SYNC_FORK_INPUT', message);
}

/** `channel` is the place of the IPC channel, or -1. @param {unknown} stdio */
function readStdio(stdio) {
  const given = typeof stdio === 'string' ? expand(stdio) : stdio;
  if (!Array.isArray(given)) throw invalidArgValue('stdio', stdio);
  const entries = Array.from({ length: Math.max(STANDARD, given.length) }, (_, place) => given[place]);
  const channel = entries.indexOf('ipc');
  if (channel !== entries.lastIndexOf('ipc'))
    throw codedError(Error, 'ERR_IPC_ONE_PIPE', 'Child process can have only one IPC pipe');
  return { entries, channel, streams: entries.map(streamOf) };
}

module.exports = { expand, handleOf, readStdio };
