// Names, protocols, versions and sessions, and what a socket then says of them.
const { once } = require('node:events');
const tls = require('node:tls');
const { hear, identity, listen, read } = require('./parts/common.js');

(async () => {
  const other = tls.createSecureContext(identity('other'));
  const SNICallback = (name, done) => setImmediate(done, null, name.endsWith('.other.test') ? other : undefined);
  const server = tls.createServer({ ...identity('server'), SNICallback, ALPNProtocols: ['h2', 'smtp'] }, (socket) =>
    socket.end(`${socket.servername} ${socket.alpnProtocol} ${socket.getProtocol()} ${socket.isSessionReused()}`),
  );
  const place = await listen(server);
  const attempt = async (options) => console.log(await hear(tls.connect({ ...place, ...options })));
  await attempt({ servername: 'a.other.test' });
  await attempt({ servername: 'localhost', ALPNProtocols: ['smtp', 'h2'] });
  await attempt({ ALPNProtocols: ['imap'] });
  await attempt({ minVersion: 'TLSv1', maxVersion: 'TLSv1.1', ciphers: 'DEFAULT@SECLEVEL=0' });
  for (const maxVersion of ['TLSv1.2', 'TLSv1.3']) {
    const first = tls.connect({ ...place, maxVersion });
    const [[session], heard] = await Promise.all([once(first, 'session'), hear(first)]);
    console.log(heard);
    await attempt({ maxVersion, session });
  }

  const socket = tls.connect({
    ...place,
    ecdhCurve: 'prime256v1',
    ciphers: 'ECDHE-ECDSA-AES128-GCM-SHA256',
    maxVersion: 'TLSv1.2',
  });
  await once(socket, 'secureConnect');
  const { subject, subjectaltname, issuerCertificate: root } = socket.getPeerCertificate(true);
  console.log(subject, subjectaltname, root.subject, root.issuerCertificate === root);
  console.log(socket.getCipher(), socket.getEphemeralKeyInfo(), socket.exportKeyingMaterial(8, 'label').length);
  await hear(socket);
  console.log(socket.getCipher(), socket.getPeerCertificate());
  server.close();

  for (const options of [
    { ciphers: 'none such' },
    { minVersion: 'TLSv9' },
    { key: 1 },
    { cert: 'text' },
    { cert: read('server.pem'), key: read('other.key') },
    { pfx: read('client.pfx'), passphrase: 'wrong' },
  ]) {
    try {
      tls.createSecureContext(options);
    } catch (error) {
      console.log(error.code ?? error.message);
    }
  }
})();
