// Node's `dns`, as far as lookup().
const { dnsWith, lookup } = require('../net/lookup.js');

/** @type {Record<string, any>} */
module.exports = { ...dnsWith('dns', lookup), promises: require('./dns/promises.js') };
