// Test credentials, which last a hundred years. ca.pem signed server (localhost and 127.0.0.1), other (*.other.test)
// and client, and client.pfx has the password "secret". stranger signed itself.
const { once } = require('node:events');
const { readFileSync } = require('node:fs');

const read = (name) => readFileSync(`${__dirname}/${name}`);
const identity = (name) => ({ key: read(`${name}.key`), cert: read(`${name}.pem`) });

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { host: '127.0.0.1', port: server.address().port, ca: read('ca.pem') };
}

/** Whatever a socket is sent, or else the code of its error. */
async function hear(socket) {
  let text = '';
  try {
    for await (const chunk of socket) text += chunk;
  } catch (error) {
    return error.code;
  }
  return text;
}

module.exports = { hear, identity, listen, read };
