// What a test run prints. It holds no durations, so that equal runs print the same.
const explorer = require('native:explorer');
const host = require('native:host');
const { withoutOurFrames } = require('../../format/stack.js');
const { setExitCode } = require('../process/lifecycle.js');

const MAX_SUMMARY = 200;
// eslint-disable-next-line no-control-regex
const COLOR = /\x1b\[[\d;]*m/g;

const counts = { passed: 0, failed: 0, skipped: 0, todo: 0 };

/** @param {unknown} error @param {object} [options] */
const show = (error, options) => require('../../format/inspect/inspect.js').inspect(error, options);

/** Of whatever realm. @param {unknown} error */
const isError = (error) => error instanceof Error || require('../lib/util/types.js').isNativeError(error);

/** The message of a matcher's error says all that its properties do. @param {any} error */
const detailsOf = (error) => (isError(error) && 'matcherResult' in error ? `${error.stack}` : show(error));

/** @param {any} error */
function summarize(error) {
  const text = typeof error === 'string' ? error : isError(error) ? error.message || error.name : show(error);
  const line = String(text).replace(COLOR, '').replace(/\s+/g, ' ').trim();
  return line.length > MAX_SUMMARY ? `${line.slice(0, MAX_SUMMARY)}...` : line;
}

/** @param {string} line */
const print = (line) => void host.write(1, `${line.toWellFormed()}\n`);

/** @param {unknown} reason */
const because = (reason) => (typeof reason === 'string' && reason ? `: ${reason}` : '');

/** @param {string} title @param {unknown} error A string, where the runner itself found the fault. */
function failed(title, error) {
  counts.failed++;
  setExitCode(1);
  const summary = summarize(error);
  print(`✖ ${title}: ${summary}`);
  explorer.testEnded('failed', title, summary);
  const details = typeof error === 'string' ? error : withoutOurFrames(detailsOf(error)).replace(COLOR, '');
  host.write(2, `${title}\n${details.replace(/^(?=.)/gm, '  ')}\n`.toWellFormed());
}

/** @param {string} title */
function passed(title) {
  counts.passed++;
  print(`✔ ${title}`);
  explorer.testEnded('passed', title, '');
}

/** @param {'skipped' | 'todo'} kind @param {string} title @param {unknown} [reason] */
function setAside(kind, title, reason) {
  counts[kind]++;
  print(`- ${title} (${kind}${because(reason)})`);
  explorer.testEnded('skipped', title, '');
}

/** @param {unknown} message */
const note = (message) => print(`  # ${message}`);

function finish() {
  const shown = Object.entries(counts).filter(([kind, count]) => count || kind === 'passed' || kind === 'failed');
  print(shown.map(([kind, count]) => `${count} ${kind}`).join(', '));
  if (counts.failed) setExitCode(1);
}

module.exports = { failed, finish, note, passed, setAside, summarize };
