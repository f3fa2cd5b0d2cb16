// The peers that the fetch tests talk to, all on loopback.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import zlib from 'node:zlib';

const PACKERS = { gzip: zlib.gzipSync, deflate: zlib.deflateSync, br: zlib.brotliCompressSync };

/** Byte `i` of every sized body is `i % 251`. */
const BLOCK = Buffer.from(Array.from({ length: 251 * 256 }, (_, i) => i % 251));

/** A request handler. Each of `/wait`, `/signal` and `/closed` takes a `name` that joins it to the others. */
export function routes() {
  const events = new Map();
  const event = (name) => {
    if (!events.has(name)) {
      const entry = {};
      entry.promise = new Promise((resolve) => (entry.resolve = resolve));
      events.set(name, entry);
    }
    return events.get(name);
  };

  const table = {
    async echo(request, response) {
      const body = (await buffer(request)).toString('latin1');
      const { method, url, headers, httpVersion: version } = request;
      response.setHeader('content-type', 'application/json');
      response.end(JSON.stringify({ method, url, headers, version, body, port: request.socket.remotePort }));
    },
    mirror(request, response) {
      response.writeHead(200, { 'content-type': request.headers['content-type'] ?? 'none/none' });
      request.pipe(response);
    },
    async count(request, response) {
      let size = 0;
      for await (const chunk of request) size += chunk.length;
      response.end(`${size}`);
    },
    reply(request, response, { status = 200, hex, text = '', packing, ...headers }) {
      const body = hex ? Buffer.from(hex, 'hex') : Buffer.from(text);
      const packed = packing ? PACKERS[packing](body) : body;
      if (packing) headers['content-encoding'] = packing;
      request
        .resume()
        .on('end', () => response.writeHead(+status, { 'content-length': packed.length, ...headers }).end(packed));
    },
    loop: (request, response, { left }) =>
      response.writeHead(+left ? 302 : 200, { location: `?left=${left - 1}` }).end(),
    cookies: (request, response) =>
      response.writeHead(200, { 'set-cookie': ['a=1', 'b=2'], 'x-twice': ['1', '2'] }).end(),
    zeros: (request, response, { size }) =>
      response.writeHead(200, { 'content-encoding': 'gzip' }).end(zlib.gzipSync(Buffer.alloc(+size))),
    bytes(request, response, { size }) {
      let left = +size;
      const more = () => {
        while (left > 0) {
          const part = BLOCK.subarray(0, Math.min(left, BLOCK.length));
          left -= part.length;
          if (!response.write(part)) return;
        }
        response.end();
      };
      response.on('drain', more);
      more();
    },
    async wait(request, response, { name, first }) {
      response.on('close', () => event(`${name} closed`).resolve());
      if (first) response.writeHead(200, { 'content-type': 'text/plain' }).write(first);
      event(`${name} began`).resolve();
      if ((await event(name).promise) === 'cut') request.socket.destroy();
      else response.end('last');
    },
    signal: (request, response, { name, how }) => (event(name).resolve(how), response.end()),
    began: (request, response, { name }) => event(`${name} began`).promise.then(() => response.end('began')),
    closed: (request, response, { name }) => event(`${name} closed`).promise.then(() => response.end('closed')),
    raw: (request, response, { text }) => request.socket.end(text, 'latin1'),
  };

  return (request, response) => {
    const url = new URL(request.url, 'http://localhost');
    const route = table[url.pathname.split('/')[1]] ?? (() => response.writeHead(404).end('missing'));
    Promise.resolve(route(request, response, Object.fromEntries(url.searchParams))).catch(() =>
      request.socket.destroy(),
    );
  };
}

/** Listens until the test ends, and returns the origin. */
export async function listen(test, server = http.createServer(routes()), scheme = 'http') {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket));
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }), 'listening');
  test.after(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return `${scheme}://127.0.0.1:${server.address().port}`;
}

/** A certificate in `folder`, signed by itself or by another that this made. */
export function makeCertificate(folder, name = 'IP:127.0.0.1', issuer = undefined, { days = 30, signs } = {}) {
  const [keyFile, file] = ['key.pem', 'certificate.pem'].map((base) => path.join(folder, base));
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days ${days}`;
  const args = [...request.split(' '), '-addext', `subjectAltName=${name}`, '-keyout', keyFile, '-out', file];
  args.push('-subj', `/CN=${path.basename(folder)}`);
  if (issuer) args.push('-CA', issuer.file, '-CAkey', issuer.keyFile);
  if (issuer && !signs) args.push('-addext', 'basicConstraints=CA:FALSE');
  execFileSync('openssl', args, { stdio: 'pipe' });
  return { file, keyFile, key: readFileSync(keyFile), cert: readFileSync(file) };
}
