// Percent-decoding.

/**
 * Leaves a stray "%" alone, and puts U+FFFD for bytes that are not UTF-8.
 * @param {string} text
 * @returns {string}
 */
function percentDecode(text) {
  if (!text.includes('%')) return text;
  try {
    return decodeURIComponent(text);
  } catch {
    return require('../encoding/codec.js').decode(require('native:url').unescape(text), 'utf8');
  }
}

module.exports = { percentDecode };
