// Node's `_http_server`, an old name for a part of `http`.
const { STATUS_CODES, Server, ServerResponse, _connectionListener } = /** @type {any} */ (require('./http.js'));

module.exports = { STATUS_CODES, Server, ServerResponse, _connectionListener };
