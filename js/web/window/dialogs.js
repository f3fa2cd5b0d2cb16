// alert, confirm and prompt. They wait for a person at a terminal, and are dismissed at once otherwise.
const host = require('native:host');

/** The line that was typed, or null. @param {string} kind @param {unknown} message @param {string} keys */
function ask(kind, message, keys) {
  const attended = host.isTerminal(0) && host.isTerminal(2);
  host.write(2, `[${kind}] ${message}${attended ? ` (${keys}) ` : '\n'}`.toWellFormed());
  return attended ? require('native:window').readLine() : null;
}

/** @param {unknown[]} values */
function alert(...values) {
  ask('alert', values.length ? values[0] : '', 'press Enter');
}

function confirm(message = '') {
  const answer = ask('confirm', message, 'Y/n');
  return answer !== null && !/^\s*n/i.test(answer);
}

function prompt(message = '', suggestion = '') {
  const answer = ask('prompt', message, `Enter for "${suggestion}"`);
  return answer === '' ? `${suggestion}` : answer;
}

module.exports = { alert, confirm, prompt };
