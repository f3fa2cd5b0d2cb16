// A client trusts only a server that proves its name, and a server can ask the same of clients.
const tls = require('node:tls');
const { hear, identity, listen, read } = require('./parts/common.js');

(async () => {
  let leaked = '';
  const server = tls.createServer(identity('server'), (socket) => {
    socket.on('error', () => {}).on('data', (bytes) => (leaked += bytes));
    socket.end('hello');
  });
  const place = await listen(server);
  const attempt = async (label, options) => {
    const socket = tls.connect({ ...place, ...options });
    if (!options.passes) socket.write('secret');
    console.log(label, await hear(socket), socket.authorized, socket.authorizationError);
  };
  await attempt('trusted', { passes: true });
  await attempt('no authority', { ca: undefined });
  await attempt('another authority', { ca: read('stranger.pem') });
  for (const round of [1, 2]) await attempt(`another name ${round}`, { servername: 'elsewhere.test' });
  await attempt('own check', { checkServerIdentity: () => Object.assign(new Error(), { code: 'PINNED' }) });
  await attempt('not checked', { ca: undefined, rejectUnauthorized: false, passes: true });
  await attempt('undefined is not false', { ca: undefined, rejectUnauthorized: undefined });
  tls.setDefaultCACertificates([read('ca.pem')]);
  await attempt('new defaults', { ca: undefined, passes: true });
  console.log('sent to a refused server:', JSON.stringify(leaked));
  server.close();

  for (const rejectUnauthorized of [true, false]) {
    const options = { ...identity('server'), ca: read('ca.pem'), requestCert: true, rejectUnauthorized };
    const strict = tls.createServer(options, (socket) =>
      socket.end(`${socket.getPeerCertificate().subject?.CN} ${socket.authorized} ${socket.authorizationError}`),
    );
    const door = await listen(strict);
    for (const client of [
      identity('client'),
      { pfx: read('client.pfx'), passphrase: 'secret' },
      identity('stranger'),
      {},
    ])
      console.log(rejectUnauthorized, (await hear(tls.connect({ ...door, ...client }))).replace('ECONNRESET', ''));
    strict.close();
  }

  const cert = {
    subject: { CN: 'cn.test' },
    subjectaltname: 'DNS:*.a.test, DNS:"x\\u002c DNS:b.test", IP Address:0:0:0:0:0:0:0:1',
  };
  for (const host of ['x.a.test', 'X.A.test.', 'a.test', 'y.x.a.test', 'b.test', 'cn.test', '::1', '127.0.0.1'])
    console.log(host, tls.checkServerIdentity(host, cert)?.code);
})();
