const host = require('native:host');

const BAD_INPUT = 2;

/** Ends the run over a mistake in what the user gave it. @param {string} message @returns {never} */
function refuse(message) {
  host.write(2, `phased: ${message}\n`);
  return host.exit(BAD_INPUT);
}

module.exports = { refuse };
