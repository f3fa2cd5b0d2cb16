// An https server and client, whose agent keeps connections and sessions apart by their settings.
const https = require('node:https');
const { hear, identity, listen } = require('./parts/common.js');

(async () => {
  const server = https.createServer(identity('server'), async (request, response) => {
    const { encrypted, servername } = request.socket;
    response.end(
      `${request.url} ${await hear(request)} ${encrypted} ${servername} ${request.socket.isSessionReused()}`,
    );
  });
  const place = await listen(server);
  const ask = (options, body) =>
    new Promise((resolve) => {
      const request = https.request({ ...place, ...options }, async (response) =>
        resolve(`${await hear(response)} ${request.reusedSocket}`),
      );
      request.on('error', (error) => resolve(error.code)).end(body);
    }).then((outcome) => new Promise((resolve) => setImmediate(() => resolve(console.log(outcome)))));
  await ask({ path: '/first' });
  await ask({ path: '/again', method: 'POST' }, 'body');
  await ask({ ca: undefined });
  await ask({ headers: { host: 'elsewhere.test' } });
  const agent = new https.Agent();
  for (const path of ['/full', '/resumed']) await ask({ agent, path, headers: { host: 'localhost' } });
  server.close();
})();
