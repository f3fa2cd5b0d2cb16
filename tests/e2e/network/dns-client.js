// Asks the name server that is named in its argument, and no other.
const dns = require('node:dns');

const server = process.argv[2];
const show = (label, promise) =>
  promise.then(
    (found) =>
      console.log(
        label,
        JSON.stringify(found, (_, value) => (value instanceof ArrayBuffer ? [...new Uint8Array(value)] : value)),
      ),
    (error) => console.log(label, error.message.replace(server, 'SERVER'), error.code, error.syscall, error.hostname),
  );

(async () => {
  dns.setServers([server]);
  console.log(dns.promises.getServers()[0] === server);
  for (const type of 'A AAAA CAA MX NAPTR NS PTR SOA SRV TLSA TXT'.split(' '))
    await show(type, dns.promises.resolve('all.test', type));
  await show('CNAME', dns.promises.resolveCname('alias.test'));
  await show('ANY', dns.promises.resolveAny('mixed.test'));
  await show('ttl', new Promise((resolve) => dns.resolve4('all.test', { ttl: true }, (...args) => resolve(args))));
  await show('reverse', dns.promises.reverse('192.0.2.1'));
  await show(
    'long',
    dns.promises.resolveTxt('long.test').then((records) => records.length),
  );
  for (const name of ['none.test', 'empty.test', 'broken.test', 'a..test'])
    await show(name, dns.promises.resolveMx(name));

  const resolver = new dns.promises.Resolver({ timeout: 1, tries: 1 });
  resolver.setServers(['[::1]:53', '127.0.0.1:54']);
  console.log(resolver.getServers());
  resolver.setServers([server]);
  await show('silent', resolver.resolve4('silent.test'));
  const cancelled = show('cancelled', resolver.resolve6('silent.test'));
  resolver.cancel();
  await cancelled;
})();
