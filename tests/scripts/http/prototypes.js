// Tools that wrap or mock a class read the properties of its prototype. No message may inherit what that makes.
const http = require('node:http');

for (const { prototype } of [http.IncomingMessage, http.OutgoingMessage, http.ServerResponse, http.ClientRequest]) {
  for (const name of ['headers', 'rawTrailers', 'trailers', 'outputData']) {
    try {
      void prototype[name];
    } catch {
      // Some of Node's getters need a message.
    }
  }
}

const server = http.createServer(async (request, response) => {
  await request.toArray();
  const { headers, headersDistinct, rawTrailers, trailers, trailersDistinct } = request;
  response.end(JSON.stringify([headers.a, headersDistinct.a, rawTrailers, trailers, trailersDistinct]));
});

server.listen(0, '127.0.0.1', () => {
  const agent = new http.Agent({ maxSockets: 1 });
  for (const a of ['1', '2']) {
    const request = http.request({
      agent,
      host: '127.0.0.1',
      port: server.address().port,
      method: 'PUT',
      headers: { a },
    });
    request.on('response', async (response) => {
      console.log(String(Buffer.concat(await response.toArray())));
      if (a === '2') server.close();
    });
    request.write('body');
    if (a === '1') request.addTrailers({ sum: a });
    request.end();
  }
});
