// Each algorithm of SubtleCrypto, with keys that have been cloned.
const { ciphertext, keys, signatures } = require('./fixtures/keys.json');

const { subtle } = crypto;
const text = Buffer.from('text');
const filled = (size, byte = size) => new Uint8Array(size).fill(byte);
const hex = (buffer) => Buffer.from(buffer).toString('hex');
const outcome = (promise) => promise.then(hex, (error) => error.name);
const load = async (...given) => structuredClone(await subtle.importKey(...given));

async function main() {
  for (const algorithm of [
    { name: 'AES-CBC', iv: filled(16) },
    { name: 'AES-GCM', iv: filled(12), additionalData: text, tagLength: 96 },
    { name: 'AES-CTR', counter: filled(16, 0xff), length: 3 },
  ]) {
    const key = await load('raw', filled(32), algorithm.name, true, ['decrypt', 'encrypt']);
    const sealed = await subtle.encrypt(algorithm, key, filled(20));
    console.log(key, hex(sealed), await subtle.exportKey('jwk', key));
    console.log(
      await outcome(subtle.decrypt(algorithm, key, sealed)),
      await outcome(subtle.decrypt(algorithm, key, filled(200))),
    );
  }

  for (const [name, algorithm] of Object.entries({
    rsa: { name: 'RSA-PSS', hash: 'SHA-256', saltLength: 32 },
    p521: { name: 'ECDSA', namedCurve: 'P-521', hash: 'SHA-256' },
    ed25519: { name: 'Ed25519' },
  })) {
    const privateKey = await load('jwk', keys[name], algorithm, true, ['sign']);
    const spki = await subtle.exportKey('spki', await subtle.getPublicKey(privateKey, []));
    const publicKey = await load('spki', spki, algorithm, false, ['verify']);
    const results = [];
    for (const signature of [
      Buffer.from(signatures[name], 'base64'),
      await subtle.sign(algorithm, privateKey, text),
      text,
    ])
      results.push(await subtle.verify(algorithm, publicKey, signature, text));
    console.log(publicKey.algorithm, results, await outcome(subtle.sign(algorithm, publicKey, text)));
  }

  const oaep = await load('jwk', keys.rsa, { name: 'RSA-OAEP', hash: 'SHA-256' }, false, ['decrypt']);
  console.log(await outcome(subtle.decrypt('RSA-OAEP', oaep, Buffer.from(ciphertext, 'base64'))));

  for (const algorithm of [{ name: 'ECDH', namedCurve: 'P-256' }, { name: 'X25519' }]) {
    const [a, b] = await Promise.all([0, 1].map(() => subtle.generateKey(algorithm, false, ['deriveBits'])));
    const agree = (ours, theirs, bits) =>
      outcome(subtle.deriveBits({ ...algorithm, public: theirs.publicKey }, ours.privateKey, bits));
    console.log(a.publicKey, (await agree(a, b, 100)) === (await agree(b, a, 100)), await agree(a, b, 300));
  }

  for (const algorithm of [
    { name: 'PBKDF2', hash: 'SHA-384', salt: text, iterations: 5 },
    { name: 'HKDF', hash: 'SHA-1', salt: text, info: filled(0) },
  ]) {
    const base = await load('raw', text, algorithm.name, false, ['deriveKey']);
    const wrapping = await subtle.deriveKey(algorithm, base, { name: 'AES-KW', length: 128 }, false, [
      'wrapKey',
      'unwrapKey',
    ]);
    const wrapped = await subtle.wrapKey(
      'raw',
      await load('raw', filled(16), 'AES-GCM', true, ['encrypt']),
      wrapping,
      'AES-KW',
    );
    const unwrapped = await subtle.unwrapKey('raw', wrapped, wrapping, 'AES-KW', 'AES-CBC', true, ['decrypt']);
    console.log(
      hex(wrapped),
      hex(await subtle.exportKey('raw', unwrapped)),
      await outcome(subtle.exportKey('raw', wrapping)),
    );
  }

  const p256 = { name: 'ECDSA', namedCurve: 'P-256' };
  for (const promise of [
    subtle.importKey('raw', filled(15), 'AES-GCM', true, ['encrypt']),
    subtle.importKey('raw', filled(16), 'AES-GCM', true, ['sign']),
    subtle.importKey('raw', filled(65, 4), p256, true, []),
    subtle.importKey('jwk', { ...keys.ec, d: keys.ec.x }, p256, true, ['sign']),
    subtle.importKey('jwk', keys.p521, p256, true, ['sign']),
    subtle.generateKey('none', true, []),
    subtle.generateKey('AES-GCM', true, ['encrypt']),
  ].map(outcome))
    console.log(await promise);
}

main();
