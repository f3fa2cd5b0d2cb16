// Key formats, signatures, agreement and certificates.
const crypto = require('crypto');
const { isDeepStrictEqual, promisify } = require('util');
const { certificate, ciphertext, encrypted, keys, signatures } = require('./fixtures/keys.json');

const short = (data) => crypto.hash('md5', data).slice(0, 8);
const load = (name) => crypto.createPrivateKey({ key: keys[name], format: 'jwk' });

function failure(run) {
  try {
    return `no error: ${run()}`;
  } catch (error) {
    return `${error.name} ${error.code}`;
  }
}

for (const name in keys) {
  const key = load(name);
  const publicKey = crypto.createPublicKey(key);
  const line = [
    name,
    key.asymmetricKeyType,
    key.asymmetricKeyDetails,
    isDeepStrictEqual(key.export({ format: 'jwk' }), keys[name]),
  ];
  const older = { rsa: ['pkcs1'], ec: ['sec1'] }[key.asymmetricKeyType] ?? [];
  for (const format of ['pem', 'der']) {
    for (const type of ['pkcs8', ...older]) {
      const written = key.export({ format, type });
      line.push(short(written), crypto.createPrivateKey({ key: written, format, type }).equals(key));
    }
    const written = publicKey.export({ format, type: 'spki' });
    line.push(short(written), crypto.createPublicKey({ key: written, format, type: 'spki' }).equals(publicKey));
  }
  console.log(...line, isDeepStrictEqual(structuredClone(key), key));
}

for (const name in signatures) {
  const digest = name.startsWith('ed') ? null : 'sha256';
  const options = { key: load(name), dsaEncoding: 'ieee-p1363', ...(name === 'rsa' && { padding: 6, saltLength: 32 }) };
  const theirs = Buffer.from(signatures[name], 'base64');
  // Enough of them that some integers start with a zero or a high bit.
  const ours = Array.from({ length: 20 }, () => crypto.sign(digest, 'text', options));
  const holds = (signature, text = 'text') => crypto.verify(digest, text, options, signature);
  console.log(
    name,
    holds(theirs),
    holds(theirs, 'other'),
    holds(theirs.subarray(1)),
    ours.every((one) => holds(one)),
  );
}

console.log(isDeepStrictEqual(crypto.createSecretKey('a'), crypto.createSecretKey('b')));

const rsa = load('rsa');
const streamed = crypto.createSign('RSA-SHA256').update('te').update('xt').sign(rsa, 'hex');
console.log(short(streamed), crypto.createVerify('sha256').update('text').verify(rsa, streamed, 'hex'));
console.log(
  short(crypto.sign(null, 'text', load('ed25519'))),
  `${crypto.publicDecrypt(rsa, crypto.privateEncrypt(rsa, 'text'))}`,
);
console.log(`${crypto.privateDecrypt({ key: rsa, oaepHash: 'sha256' }, Buffer.from(ciphertext, 'base64'))}`);
console.log(crypto.createPrivateKey({ key: encrypted, passphrase: 'open' }).equals(load('ec')));
console.log(load('ec').export({ format: 'raw-private' }).toString('base64url') === keys.ec.d);

for (const name of ['p521', 'x25519'])
  console.log(short(crypto.diffieHellman({ privateKey: load(name), publicKey: load(name) })));
for (const make of [() => crypto.createECDH('secp256k1'), () => crypto.getDiffieHellman('modp14')]) {
  const [a, b] = [make(), make()];
  const [publicA, publicB] = [a.generateKeys(), b.generateKeys()];
  console.log(
    a.computeSecret(publicB).equals(b.computeSecret(publicA)),
    failure(() => a.computeSecret(Buffer.of(1))),
  );
}

const x509 = new crypto.X509Certificate(certificate);
const [copy, again] = structuredClone([x509, x509]);
console.log(copy instanceof crypto.X509Certificate, copy !== x509, copy === again, copy.raw.equals(x509.raw));
console.log(structuredClone(x509.toLegacyObject()).fingerprint256 === copy.fingerprint256);
console.log(
  x509,
  x509.toLegacyObject(),
  `${x509}` === certificate,
  x509.verify(x509.publicKey),
  x509.checkPrivateKey(load('ec')),
);
console.log(
  x509.checkHost('a.example.test'),
  x509.checkHost('a.example.test', { wildcards: false }),
  x509.checkIP('::1'),
);

for (const run of [
  () => crypto.createPrivateKey('secret'),
  () => crypto.createPrivateKey(encrypted),
  () => crypto.createPrivateKey(crypto.createPublicKey(rsa).export({ format: 'pem', type: 'spki' })),
  () => crypto.sign('sha256', 'text', crypto.createPublicKey(rsa)),
  () => crypto.createPublicKey({ key: { ...keys.ec, x: keys.ec.y }, format: 'jwk' }),
  () => rsa.export({ format: 'pem', type: 'sec1' }),
  () => crypto.generateKeyPairSync('ec', { namedCurve: 'none' }),
  () => new crypto.X509Certificate('text'),
  () => crypto.generateKeyPairSync('rsa-pss', { modulusLength: 512, hash: 'sha256' }),
  () => crypto.generateKeyPairSync('rsa-pss', { modulusLength: 512, mgf1Hash: 'sha256' }),
  () => crypto.createCipheriv('aes-128-cbc', Buffer.alloc(16), Buffer.alloc(16), { ctsMode: 'CS1' }),
])
  console.log(failure(run));

promisify(crypto.generateKeyPair)('ec', { namedCurve: 'P-384', publicKeyEncoding: { format: 'jwk' } }).then((pair) =>
  console.log(
    pair.publicKey.crv,
    pair.privateKey.asymmetricKeyDetails,
    crypto.checkPrimeSync(crypto.generatePrimeSync(64)),
  ),
);
