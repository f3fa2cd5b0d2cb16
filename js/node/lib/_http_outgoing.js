// Node's `_http_outgoing`, an old name for a part of `http`.
const { OutgoingMessage, validateHeaderName, validateHeaderValue } = /** @type {any} */ (require('./http.js'));

module.exports = { OutgoingMessage, validateHeaderName, validateHeaderValue };
