// The options in NODE_OPTIONS, as the process was started with it.
const text = require('native:process').variable('NODE_OPTIONS') ?? '';

const WITH_VALUE = ['-r', '--require', '--import', '--input-type', '--disable-warning', '--unhandled-rejections', '--max-http-header-size'];
const SWITCHES =
  '--no-warnings --no-deprecation --throw-deprecation --trace-deprecation --trace-warnings --enable-source-maps ' +
  '--expose-gc --max-old-space-size --max-semi-space-size --experimental-detect-module ' +
  '--experimental-require-module --experimental-strip-types --experimental-transform-types';
const allowed = [...WITH_VALUE, ...SWITCHES.split(' ')];

/** Spaces part them, but not inside double quotes, where a backslash keeps the next character. */
const given = (text.match(/(?:[^ "]|"(?:\\.|[^"\\])*"?)+/gs) ?? []).map((word) =>
  word.replace(/"((?:\\.|[^"\\])*)"?/gs, (_, quoted) => quoted.replace(/\\(.)/gs, '$1')),
);

/** Each that is allowed, as `--name` or `--name=value`. @type {string[]} */
const words = [];
/** @type {string[]} */
const refused = [];
for (let at = 0; at < given.length; at++) {
  const [spelled] = given[at].split('=');
  const name = spelled === '-r' ? '--require' : spelled.replaceAll('_', '-');
  const value = given[at].slice(spelled.length) || (WITH_VALUE.includes(name) ? `=${given[++at] ?? ''}` : '');
  if (allowed.includes(name)) words.push(name + value);
  else if (name[0] === '-') refused.push(name);
}

/** The value of each time that the option was given. @param {string} name */
const valuesOf = (name) => words.flatMap((word) => (word.startsWith(`${name}=`) ? [word.slice(name.length + 1)] : []));

module.exports = { allowed, refused, valuesOf, words };
