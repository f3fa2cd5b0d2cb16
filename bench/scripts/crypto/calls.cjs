// calls.cjs COUNT NAME: makes one kind of call that many times.
const crypto = require('node:crypto');

const [count, name] = [Number(process.argv[2]), process.argv[3]];
const once = (make, value) => () => (value ??= make());
const megabyte = once(() => Buffer.alloc(1 << 20, 7));
const kilobyte = Buffer.alloc(1024, 7);
const [key, iv] = [Buffer.alloc(32, 1), Buffer.alloc(12, 2)];
const pem = { type: 'pkcs8', format: 'pem' };
const ec = once(() => crypto.generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey);
const ecText = once(() => ec().export(pem));
const ed = once(() => crypto.generateKeyPairSync('ed25519').privateKey);
const rsa = once(() => crypto.generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey);

function seal(data) {
  const cipher = crypto.createCipheriv('aes-256-gcm', key, iv);
  return cipher.update(data).length + cipher.final().length + cipher.getAuthTag().length;
}

const call = {
  hashOnce: (i) => crypto.hash('sha1', `key ${i}`).length,
  aesSmall: () => seal(kilobyte),
  aesLarge: () => seal(megabyte()),
  pbkdf2: () => crypto.pbkdf2Sync('password', 'salt', 4096, 32, 'sha256').length,
  ecdsa: () => crypto.sign('sha256', kilobyte, { key: ec(), dsaEncoding: 'ieee-p1363' }).length,
  ecdsaPem: () => Math.sign(crypto.createSign('sha256').update(kilobyte).sign(ecText()).length),
  ed25519: () => crypto.sign(null, kilobyte, ed()).length,
  rsa: () => crypto.sign('sha256', kilobyte, rsa()).length,
  randomBytes: () => crypto.randomBytes(16).length,
  base64: () => megabyte().toString('base64').length,
}[name];

let sum = 0;
for (let i = 0; i < count; i++) sum += call(i);
console.log(String(sum));
