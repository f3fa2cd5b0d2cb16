// Node's `dns/promises`, as far as lookup().
const { dnsWith, lookupPromise } = require('../../net/lookup.js');

module.exports = dnsWith(lookupPromise);
