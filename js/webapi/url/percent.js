// Percent-decoding.
const { decode } = require('native:url');

/**
 * Leaves a stray "%" alone, and puts U+FFFD for bytes that are not UTF-8.
 * @param {string} text
 */
const percentDecode = (text) => (text.includes('%') ? decode(text) : text);

module.exports = { percentDecode };
