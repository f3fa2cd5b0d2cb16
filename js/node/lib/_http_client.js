// Node's `_http_client`, an old name for a part of `http`.
const { ClientRequest } = /** @type {any} */ (require('./http.js'));

module.exports = { ClientRequest };
