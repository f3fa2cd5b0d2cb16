// Node's `dns`.
const { defineLazily } = require('../../host/lazy.js');
const { resolverApi } = require('../dns/api.js');
const { HINTS, dnsWith, lookup } = require('../net/lookup.js');

/** @type {Record<string, any>} */
module.exports = { ...dnsWith(lookup), ...HINTS, ...resolverApi(false) };
defineLazily(module.exports, { promises: () => require('./dns/promises.js') }, true);
