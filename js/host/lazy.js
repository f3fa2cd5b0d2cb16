// Properties whose value is made on first use, so that unused APIs cost nothing.
const { defineLazily } = require('native:lazy');

module.exports = { defineLazily };
