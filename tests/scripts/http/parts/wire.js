// Servers and raw clients for the tests of node:http.
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');

/** Runs `action` with the port of a listening server, and then closes that. */
async function using(server, action) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  await action(server.address().port);
  server.closeAllConnections?.();
  await once(server.close(), 'close');
}

/** All that the server sends until it closes, less dates. */
async function talk(port, text) {
  const socket = net.connect(port, '127.0.0.1').setEncoding('latin1');
  socket.write(text, 'latin1');
  let answer = '';
  socket.on('data', (part) => (answer += part)).on('error', () => {});
  await new Promise((resolve) => socket.on('close', resolve));
  return answer.replace(/Date: .*GMT\r\n/g, '');
}

const request = (port, options) => http.request({ host: '127.0.0.1', port, agent: false, ...options });

/** The response to a request that has been ended, with its body as `text`. */
async function answerTo(outgoing) {
  const [response] = await once(outgoing, 'response');
  response.text = Buffer.concat(await response.toArray()).toString();
  return response;
}

const show = (name, ...values) => console.log(`${name}:`, ...values.map((value) => JSON.stringify(value)));

function attempt(name, action) {
  try {
    show(name, action());
  } catch (error) {
    show(name, error.code, error.message);
  }
}

module.exports = { answerTo, attempt, request, show, talk, using };
