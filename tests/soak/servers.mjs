// Loopback servers that misbehave, one way for each path.
import { site } from '../e2e/daemon/support.mjs';
import { makeCertificate } from '../e2e/fetch/server.mjs';
import { folderWith } from '../e2e/support.mjs';

function keepWriting(response, piece, pauseMs) {
  const timer = setInterval(() => response.writableNeedDrain || response.write(piece), pauseMs);
  response.on('close', () => clearInterval(timer));
}

const faults = {
  stall: () => {},
  reset: (response) => response.socket.resetAndDestroy(),
  cut: (response) => response.writeHead(200, { 'content-length': 1000 }).write('x', () => response.destroy()),
  garbage: (response) => response.socket.end('this is not HTTP\r\n\r\n'),
  drip: (response) => keepWriting(response, '.', 100),
  endless: (response) => keepWriting(response, Buffer.alloc(256 << 10, 'x'), 50),
  circle: (response) => response.writeHead(302, { location: '/circle' }).end(),
};

/** `bad` has the URLs that must always fail, by name. `env` makes one certificate trusted. */
export async function startServers(test) {
  const self = { beats: 0, flakyIsUp: true };
  const plain = await site(test, ({ url }, response) => {
    if (url === '/beat') self.beats++;
    if (url === '/flaky' && !self.flakyIsUp) response.statusCode = 500;
    (faults[url.slice(1)] ?? (() => response.end('well')))(response);
  });
  const unknown = makeCertificate(folderWith(test));
  const misnamed = makeCertificate(folderWith(test), 'DNS:elsewhere.invalid');
  return Object.assign(self, {
    url: plain.url,
    env: { SSL_CERT_FILE: misnamed.file },
    bad: {
      ...Object.fromEntries(Object.keys(faults).map((name) => [name, `${plain.url}/${name}`])),
      untrusted: (await site(test, undefined, unknown)).url,
      misnamed: (await site(test, undefined, misnamed)).url,
    },
  });
}
