// Messages as frameworks use them: subclassed, wrapped, and on streams that are no sockets.
const { once } = require('node:events');
const http = require('node:http');
const { Writable, duplexPair, finished } = require('node:stream');
const { answerTo, attempt, request, show, using } = require('./parts/wire.js');

const stateOf = (req) => [req.complete, req.readable, req.readableEnded, req.destroyed, req.closed, req.aborted].join();

async function main() {
  let written = '';
  const res = new http.ServerResponse({ method: 'GET', httpVersionMajor: 1, httpVersionMinor: 1 });
  const sink = new Writable({ write: (chunk, encoding, done) => ((written += chunk), done()) });
  res.sendDate = false;
  res.writeHead = (status) => http.ServerResponse.prototype.writeHead.call(res.setHeader('Late', 1), status);
  res.end('kept until there is a socket').assignSocket(sink);
  attempt('assigned twice', () => res.assignSocket(sink));
  await once(res, 'finish');
  show('standalone', written, res.writableFinished);

  class Request extends http.IncomingMessage {
    kind = 'request';
  }
  class Response extends http.ServerResponse {
    say = (text) => this.end(text);
  }
  const [near, far] = duplexPair();
  http
    .createServer({ IncomingMessage: Request, ServerResponse: Response }, (req, reply) => reply.say(req.kind))
    .emit('connection', far);
  show('subclasses on a pair', (await answerTo(http.get({ createConnection: () => near }))).text);

  // A request that nobody reads looks the same, whenever it is first looked at.
  for (const moment of ['request', 'res finish', 'req end', 'res close', 'req close']) {
    let look;
    const looked = new Promise((resolve) => (look = resolve));
    const server = http.createServer((req, reply) => {
      const report = () => {
        const state = stateOf(req);
        finished(req, (error) => look([state, error?.code, stateOf(req)]));
      };
      if (moment === 'request') report();
      else (moment.startsWith('req') ? req : reply).on(moment.slice(4), report);
      reply.end();
    });
    await using(server, (port) => answerTo(request(port).end()));
    show(moment, await looked);
  }

  const abandoned = http.createServer();
  await using(abandoned, async (port) => {
    const client = request(port)
      .on('error', () => {})
      .end();
    const [req, reply] = await once(abandoned, 'request');
    const outcomes = [
      once(req.signal, 'abort').then(() => 'aborted'),
      new Promise((resolve) => finished(reply, (error) => resolve(error.code))),
    ];
    client.destroy();
    show('abandoned', await Promise.all(outcomes));
  });
}
main();
