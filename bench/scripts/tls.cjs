// tls.cjs FORM COUNT: a client and a server in one process, with a P-256 certificate and X25519.
const tls = require('node:tls');

const read = (name) => require('node:fs').readFileSync(`${__dirname}/../../tests/scripts/tls/parts/${name}`);
const identity = { key: read('server.key'), cert: read('server.pem') };
const [form, count] = [process.argv[2], Number(process.argv[3])];
let total = 0;

const handshake = (place) =>
  new Promise((resolve) => {
    const socket = tls.connect(place, () => socket.write('x'));
    socket.on('data', (chunk) => ((total += chunk.length), socket.end())).on('close', resolve);
  });

const echo = (place, size) =>
  new Promise((resolve) => {
    const message = Buffer.alloc(size, 'x');
    let [left, awaited] = [count, 0];
    const send = () => (left-- > 0 ? ((awaited = size), socket.write(message)) : socket.end());
    const socket = tls.connect(place, send).setNoDelay().on('close', resolve);
    socket.on('data', (chunk) => {
      total += chunk.length;
      if ((awaited -= chunk.length) === 0) send();
    });
  });

const request = (place) =>
  new Promise((resolve) =>
    require('node:https').get(place, (response) =>
      response.on('data', (chunk) => (total += chunk.length)).on('end', resolve),
    ),
  );

(async () => {
  const server =
    form === 'https'
      ? require('node:https').createServer(identity, (_, response) => response.end('hello'))
      : tls.createServer({ ...identity, noDelay: true }, (peer) => peer.pipe(peer));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const place = { host: '127.0.0.1', port: server.address().port, ca: read('ca.pem'), ecdhCurve: 'X25519' };
  if (form === 'small' || form === 'large') await echo(place, form === 'small' ? 64 : 1 << 20);
  else for (let left = count; left > 0; left--) await (form === 'https' ? request : handshake)(place);
  console.log(String(total));
  process.exit();
})();
