// Node's `dns/promises`.
const { resolverApi } = require('../../dns/api.js');
const { dnsWith, lookupPromise } = require('../../net/lookup.js');

module.exports = { ...dnsWith(lookupPromise), ...resolverApi(true) };
