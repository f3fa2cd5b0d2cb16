// What fetch does when a server or a proxy ends a connection.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import http2 from 'node:http2';
import https from 'node:https';
import path from 'node:path';
import { test } from 'node:test';
import { eventually } from '../daemon/support.mjs';
import { folderWith } from '../support.mjs';
import { result } from './script.mjs';
import { listen, makeCertificate } from './server.mjs';

/** A server of this protocol. Its `socket` is the latest connection, under any TLS. */
async function serverOf(t, protocol, handler) {
  const { key, cert, file } = makeCertificate(folderWith(t));
  const create = { http: http.createServer, https: https.createServer, h2: http2.createSecureServer }[protocol];
  const peer = { server: create({ key, cert }, handler), env: { NODE_EXTRA_CA_CERTS: file } };
  peer.server.on('connection', (socket) => (peer.socket = socket));
  peer.base = await listen(t, peer.server, protocol === 'http' ? 'http' : 'https');
  return peer;
}

const ASK = `const ask = (url, method) =>
  fetch(url, { method, body: method && 'a' }).then((reply) => reply.text(), (error) => error.cause.code);`;

for (const protocol of ['http', 'https', 'h2']) {
  for (const ending of ['destroy', 'resetAndDestroy']) {
    test(`fetch: a POST is sent once over ${protocol}, though the server does ${ending}()`, async (t) => {
      const seen = [];
      const peer = await serverOf(t, protocol, (request, response) => {
        if (request.url === '/') return response.end('warm');
        seen.push(request.method);
        request.resume().on('end', () => peer.socket[ending]());
      });
      const script = `${ASK} const codes = [];
        for (const method of ['POST', 'PATCH']) codes.push(await ask('${peer.base}/'), await ask('${peer.base}/x', method));
        return codes`;
      assert.match(`${await result(script, peer.env)}`, /^warm,[A-Z_]+,warm,[A-Z_]+$/);
      assert.deepEqual(seen, ['POST', 'PATCH']);
    });
  }

  test(`fetch: a POST gets through after an idle ${protocol} connection ended while the script was busy`, async (t) => {
    const [busy, ended] = ['busy', 'ended'].map((name) => path.join(folderWith(t), name));
    const peer = await serverOf(t, protocol, (request, response) =>
      request.resume().on('end', () => response.end(request.method)),
    );
    const opened = once(peer.server, protocol === 'http' ? 'connection' : 'secureConnection');
    const script = `${ASK} const fs = require('fs');
      await ask('${peer.base}');
      fs.writeFileSync('${busy}', '');
      while (!fs.existsSync('${ended}'));
      return ask('${peer.base}', 'POST')`;
    const sessions = [];
    peer.server.on('session', (session) => sessions.push(session));
    const answer = result(script, peer.env);
    const [socket] = await opened;
    await eventually(() => existsSync(busy));
    if (sessions.length) sessions[0].close();
    else socket.end();
    await once(socket, 'finish');
    writeFileSync(ended, '');
    assert.equal(await answer, 'POST');
  });

  test(`fetch: an idle ${protocol} connection is ended once its server has ended it`, async (t) => {
    const peer = await serverOf(t, protocol, (request, response) =>
      request.resume().on('end', () => response.end('ok')),
    );
    const sockets = [];
    peer.server.on(protocol === 'http' ? 'connection' : 'secureConnection', (socket) => sockets.push(socket));
    const witness = http.createServer((request, response) => sockets[0].end().on('close', () => response.end('ended')));
    const script = `${ASK} return [await ask('${peer.base}'), await ask('${await listen(t, witness)}'), await ask('${peer.base}', 'POST')]`;
    assert.deepEqual(await result(script, peer.env), ['ok', 'ended', 'ok']);
  });
}

test('fetch: a POST that an HTTP/2 server refused unread is sent again, if libcurl tells of that', async (t) => {
  let posts = 0;
  const peer = await serverOf(t, 'h2', (request, response) => {
    if (request.method === 'POST' && !posts++) request.stream.close(http2.constants.NGHTTP2_REFUSED_STREAM);
    else request.resume().on('end', () => response.end(`${posts}`));
  });
  const script = `${ASK} await ask('${peer.base}');
    const library = /\\S+libcurl\\S+/.exec(require('fs').readFileSync('/proc/self/maps', 'utf8'))[0];
    return [require('fs').readFileSync(library).includes('refused by server'), await ask('${peer.base}', 'POST')]`;
  const [tells, answer] = await result(script, peer.env);
  assert.deepEqual([answer, posts], tells ? ['2', 2] : ['UND_ERR_SOCKET', 1]);
});

test('fetch: a GET survives any number of connections that die as they are reused', async (t) => {
  const used = new WeakSet();
  const { base } = await serverOf(t, 'http', ({ socket }, response) =>
    used.has(socket) ? socket.destroy() : (used.add(socket), response.end('ok')),
  );
  const script = `${ASK} const answers = await Promise.all(Array.from({ length: 10 }, () => ask('${base}')));
    for (let i = 0; i < 20; i++) answers.push(await ask('${base}'));
    return answers`;
  assert.deepEqual(await result(script), Array(30).fill('ok'));
});

for (const protocol of ['http', 'https', 'h2']) {
  test(`fetch: a paused ${protocol} body is whole, though its server has ended the connection`, async (t) => {
    const peer = await serverOf(t, protocol, (request, response) => {
      const finished = () => request.stream?.session.close() ?? request.socket.end();
      response.end(Buffer.alloc(200_000), finished);
    });
    const script = `const reply = await fetch('${peer.base}');
      for (let i = 0; i < 20; i++) await fetch('${await listen(t)}/echo');
      return (await reply.bytes()).length`;
    assert.equal(await result(script, peer.env), 200_000);
  });
}

test("fetch: a script's own server can close after it has ended a connection", async () => {
  const script = `let peer;
    const server = require('net').createServer((socket) =>
      (peer = socket).on('data', () => socket.write('HTTP/1.1 200 OK\\r\\nContent-Length: 2\\r\\n\\r\\nok')));
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    const text = await (await fetch('http://127.0.0.1:' + server.address().port)).text();
    peer.end();
    await new Promise((resolve) => server.close(resolve));
    return text`;
  assert.equal(await result(script), 'ok');
});

test('fetch: a proxy that wants credentials is called that', async (t) => {
  const proxy = http.createServer().on('connect', (request, socket) => socket.end('HTTP/1.1 407 Who\r\n\r\n'));
  assert.deepEqual(await result(`await fetch('https://phased.invalid/')`, { https_proxy: await listen(t, proxy) }), {
    threw: 'fetch failed',
    cause: 'EACCES',
    why: 'the proxy requires authentication (HTTP status 407)',
  });
});
