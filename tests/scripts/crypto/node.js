const crypto = require('crypto');
const { Readable } = require('stream');

function attempt(call) {
  try {
    console.log(call());
  } catch (error) {
    console.log(error.name, error.code);
  }
}

// prettier-ignore
const names = [
  'md5', 'ripemd160', 'SHA1', 'sha224', 'sha-256', 'RSA-SHA384', 'sha512', 'sha512-224', 'sha512-256', 'sha3-224', 'sha3-256',
  'sha3-384', 'sha3-512',
];
for (const name of names) {
  console.log(name, crypto.createHash(name).update('é\ud800').update(Uint16Array.of(258)).digest('base64url'));
  console.log(crypto.createHmac(name, 'k'.repeat(200)).update('6869', 'hex').digest('base64'));
}
console.log(
  crypto.hash('sha1', ''),
  crypto.hash('md5', Buffer.from('a'), 'buffer'),
  crypto.getHashes().includes('sha256'),
);

const hash = crypto.createHash('md5').update('a');
console.log(hash.copy().update('b').digest('hex'), hash.digest());
const filled = crypto.randomFillSync(new Uint32Array(10), 2, 6);
console.log(filled.subarray(2, 8).some(Boolean), [...filled.subarray(0, 2), ...filled.subarray(8)]);
console.log(
  [...new Set(Array.from({ length: 500 }, () => crypto.randomInt(-1, 3)))].sort(),
  crypto.randomBytes(3).length,
);
console.log(
  crypto.timingSafeEqual(Buffer.from('ab'), Buffer.from('ab')),
  crypto.timingSafeEqual(Buffer.from('ab'), Buffer.from('ac')),
);

for (const call of [
  () => hash.digest(),
  () => hash.update('a'),
  () => crypto.createHash('none'),
  () => crypto.createHmac('none', 'k'),
  () => crypto.createHmac('md5'),
  () => crypto.createHash('md5').update(1),
  () => crypto.randomBytes(-1),
  () => crypto.randomInt(1, 1),
  () => crypto.randomInt(0.5),
  () => crypto.randomFillSync(Buffer.alloc(2), 1, 2),
  () => crypto.timingSafeEqual(Buffer.alloc(1), Buffer.alloc(2)),
])
  attempt(call);

crypto.randomBytes(4, async (error, bytes) => {
  console.log(error, bytes.length);
  const [digest] = await Readable.from(['a', 'b']).pipe(crypto.createHash('md5').setEncoding('hex')).toArray();
  console.log(digest);
  const written = crypto.createHmac('md5', 'k');
  written.end('ab');
  console.log(written.read());
});
process.nextTick(() => console.log('tick'));
