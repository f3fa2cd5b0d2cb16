// A source file as some Windows tools save it. host.readText calls this.
const { TextDecoder } = require('./text.js');

/** @param {Uint8Array} bytes They begin with a byte order mark. */
const decodeFile = (bytes) => new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-16be').decode(bytes);

module.exports = { decodeFile };
