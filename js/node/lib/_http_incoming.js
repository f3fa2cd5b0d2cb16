// Node's `_http_incoming`, an old name for a part of `http`.
const { IncomingMessage } = /** @type {any} */ (require('./http.js'));

module.exports = { IncomingMessage };
