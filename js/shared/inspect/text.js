// Small pieces of inspected text.

/** @param {number} count @param {string} noun */
const plural = (count, noun) => `${count} ${noun}${count > 1 ? 's' : ''}`;

/** @param {number} count @param {string} [noun] */
const remainder = (count, noun = 'item') => `... ${plural(count, `more ${noun}`)}`;

/** `01 02 ... 3 more bytes`. @param {Uint8Array} bytes @param {number} most */
function hexBytes(bytes, most) {
  const hex = require('../encoding/codec.js').decode(bytes.subarray(0, most), 'hex');
  const pairs = hex.replace(/..(?=.)/g, '$& ');
  return bytes.length > most ? `${pairs} ${remainder(bytes.length - most, 'byte')}` : pairs;
}

/** @param {number | bigint} number @param {boolean} [separated] With `_` between each three digits. */
function numberText(number, separated) {
  const text = Object.is(number, -0) ? '-0' : typeof number === 'bigint' ? `${number}n` : `${number}`;
  if (!separated || text.includes('e')) return text;
  const [whole, fraction] = text.split('.');
  return whole.replace(/\d(?=(?:\d{3})+n?$)/g, '$&_') + (fraction ? `.${fraction.replace(/\d{3}(?=\d)/g, '$&_')}` : '');
}

/**
 * What precedes an object's bracket: `Map(2) `, `Foo [tag] `, `[Object: null prototype] `.
 * @param {{name: string | null, tag: string}} identity
 * @param {string} kind What to call it if it has no prototype.
 * @param {string} [size]
 */
function title({ name, tag }, kind, size = '') {
  if (name === null) return `[${kind}${size}: null prototype] ${tag && tag !== kind ? `[${tag}] ` : ''}`;
  const at = name.indexOf(tag);
  const next = name.charAt(at + tag.length);
  const implied = !tag || (at >= 0 && (!next || next !== next.toLowerCase()));
  return `${name}${size} ${implied ? '' : `[${tag}] `}`;
}

/** A property, or nothing if reading it throws. @param {any} object @param {PropertyKey} key */
function readSafely(object, key) {
  try {
    return object[key];
  } catch {
    return undefined;
  }
}

module.exports = { hexBytes, numberText, plural, readSafely, remainder, title };
