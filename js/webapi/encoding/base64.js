// atob and btoa.
const { decode, encode } = require('./codec.js');

/** @param {string} message */
const invalid = (message) => new (require('../dom-exception.js').DOMException)(message, 'InvalidCharacterError');

/** @param {string} input */
function atob(input) {
  if (arguments.length === 0) throw require('../../format/errors.js').missingArgs('input');
  let digits = `${input}`.replace(/[\t\n\f\r ]+/g, '');
  if (digits.length % 4 === 0 && digits.endsWith('=')) digits = digits.slice(0, digits.endsWith('==') ? -2 : -1);
  if (/[^A-Za-z0-9+/]/.test(digits)) throw invalid('Invalid character');
  if (digits.length % 4 === 1) throw invalid('The string to be decoded is not correctly encoded.');
  return decode(encode(digits, 'base64'), 'latin1');
}

/** @param {string} input */
function btoa(input) {
  if (arguments.length === 0) throw require('../../format/errors.js').missingArgs('input');
  const text = `${input}`;
  if (/[\u0100-\uffff]/.test(text)) throw invalid('Invalid character');
  return decode(encode(text, 'latin1'), 'base64');
}

module.exports = { atob, btoa };
