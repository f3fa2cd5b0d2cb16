// util.parseEnv: the text of a .env file.
const { validateString } = require('../../format/validate.js');

const ASSIGNMENT = /^[ \t]*(?:export +)?([^\s#=][^\n=]*)=[ \t]*(?:"([^"]*)"|'([^']*)'|`([^`]*)`|([^#\n]*))/gm;

/** @param {string} content */
function parseEnv(content) {
  validateString(content, 'content');
  const found = content.replace(/^\ufeff|\r/g, '').matchAll(ASSIGNMENT);
  const pairs = Array.from(found, ([, name, double, single, backtick, bare]) => [
    name.trim(),
    double?.replaceAll('\\n', '\n') ?? single ?? backtick ?? bare.trim(),
  ]);
  return Object.fromEntries(pairs.sort(([a], [b]) => Number(a > b) - Number(a < b)));
}

module.exports = { parseEnv };
