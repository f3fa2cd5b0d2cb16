// Hashes, ciphers and derived keys of seeded inputs, each summed up in one line.
const crypto = require('crypto');
const { Readable } = require('stream');

let seed = 1;
const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const bytes = (size) => Buffer.from(Array.from({ length: size }, () => below(256)));
const summary = (parts) => crypto.hash('md5', Buffer.concat(parts));

function failure(run) {
  try {
    return `no error: ${run()}`;
  } catch (error) {
    return `${error.name} ${error.code ?? error.message}`;
  }
}

// SHA-256 goes first and last, because it changes its code once it has been used enough.
for (const name of ['sha256', 'sha1', 'md5', 'sha384', 'RSA-SHA512', 'sha224', 'sha3-256', 'blake2b512', 'SHA256']) {
  const parts = [];
  for (let size = 0; size < 140; size++) {
    const [data, cut] = [bytes(size), below(size + 1)];
    parts.push(crypto.createHash(name).update(data.subarray(0, cut)).copy().update(data.subarray(cut)).digest());
    parts.push(crypto.createHmac(name, data).update('text').digest());
  }
  parts.push(crypto.pbkdf2Sync(bytes(200), bytes(3), 3, 150, name), crypto.hash(name, Buffer.alloc(70001), 'buffer'));
  parts.push(Buffer.from(crypto.hkdfSync(name, bytes(9), '', bytes(4), 70)));
  console.log(name, summary(parts));
}
console.log(crypto.hash('shake256', 'a', { outputLength: 70 }), crypto.scryptSync('a', 'b', 8, { N: 16 }));

for (const mode of ['cbc', 'ctr', 'ecb', 'cfb8', 'gcm', 'ccm', 'ocb', 'chacha20-poly1305']) {
  const name = mode.length > 4 ? mode : `aes-192-${mode}`;
  const { keyLength, ivLength = 0 } = crypto.getCipherInfo(name);
  const tagged = /gcm|ccm|ocb|poly/.test(mode);
  const parts = [];
  for (let size = 0; size < 35; size++) {
    const ivSize = /gcm|ccm|ocb/.test(mode) ? 7 + (size % 7) : ivLength;
    const given = [name, bytes(keyLength), bytes(ivSize), tagged ? { authTagLength: 12 + 2 * below(3) } : undefined];
    const [data, extra] = [bytes(size), bytes(1 + below(20))];
    const run = (cipher, input) => {
      if (tagged) cipher.setAAD(extra, { plaintextLength: size });
      return Buffer.concat([cipher.update(input), cipher.final()]);
    };
    // Some packages call the factories with `new`.
const cipher = new crypto.createCipheriv(...given);
    const sealed = run(cipher, data);
    const tag = tagged ? cipher.getAuthTag() : Buffer.alloc(0);
    const open = () =>
      run(tagged ? crypto.createDecipheriv(...given).setAuthTag(tag) : crypto.createDecipheriv(...given), sealed);
    if (!open().equals(data)) console.log('changed', name, size);
    parts.push(sealed, Buffer.from(tag));
    tag[0] ^= 1;
    if (tagged && size && !failure(open).includes('authenticate')) console.log('forged', name, size);
  }
  console.log(name, summary(parts));
}

const [key, iv] = [bytes(16), bytes(16)];
for (const run of [
  () => crypto.createCipheriv('none', key, iv),
  () => crypto.createCipheriv('aes-256-cbc', key, iv),
  () => crypto.createCipheriv('aes-128-cbc', key, null),
  () => crypto.createCipheriv('aes-128-gcm', key, iv).getAuthTag(),
  () => crypto.createDecipheriv('aes-128-gcm', key, iv).setAuthTag(bytes(4)),
  () => crypto.createDecipheriv('aes-128-gcm', key, iv).final(),
  () => crypto.createDecipheriv('aes-128-cbc', key, iv).final(),
  () => crypto.pbkdf2Sync('a', 'b', 1, 1, 'none'),
  () => crypto.scryptSync('a', 'b', 1, { N: 2 ** 20 }),
  () => crypto.hkdfSync('sha1', 'a', '', '', 6000),
])
  console.log(failure(run));

crypto.pbkdf2('a', 'b', 2, 4, 'sha1', async (error, derived) => {
  console.log(error, derived);
  const opened = Readable.from(['hé', 'llo'])
    .pipe(crypto.createCipheriv('aes-128-cbc', key, iv))
    .pipe(crypto.createDecipheriv('aes-128-cbc', key, iv));
  console.log((await opened.setEncoding('utf8').toArray()).join(''));
});
process.nextTick(console.log, 'a tick comes first');
