// Node's `dns`, as far as lookup().
const { dnsWith, lookup } = require('../net/lookup.js');

/** @type {Record<string, any>} */
module.exports = { ...dnsWith(lookup), promises: require('./dns/promises.js') };
