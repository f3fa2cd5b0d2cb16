// Shows each exchange in a trace, from its request until the message that goes out closes.
const { begin, end, isTraced } = require('native:http_trace');

/** @type {WeakMap<object, number>} */
const numbers = new WeakMap();

/** @param {any} request @param {object} response */
function traceServed(request, response) {
  numbers.set(response, begin(true, request.method, request.url));
}

/** @param {any} request @param {unknown} port */
function traceSent(request, port) {
  const { protocol, host, method, path } = request;
  const origin = `${protocol}//${host.includes(':') ? `[${host}]` : host}:${port}`;
  numbers.set(request, begin(false, method, path.startsWith('/') ? origin + path : path));
}

/** @param {any} message A client's request or a server's response. */
function traceEnd(message) {
  const number = numbers.get(message);
  const response = message.res?.complete ? message.res : message.req && message.writableFinished && message;
  if (number) end(number, response ? `status ${response.statusCode}` : 'closed early');
}

module.exports = { isTraced, traceEnd, traceSent, traceServed };
