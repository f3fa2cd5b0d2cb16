// modes: node browser
const hex = (buffer) => Array.from(new Uint8Array(buffer), (byte) => byte.toString(16).padStart(2, '0')).join('');
const bytes = (text) => new TextEncoder().encode(text);
const { subtle } = crypto;

(async () => {
  const ids = Array.from({ length: 300 }, () => crypto.randomUUID());
  console.log(
    new Set(ids).size,
    ids.every((id) => /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(id)),
  );
  const whole = new Uint32Array(10);
  crypto.getRandomValues(whole.subarray(1, 9));
  console.log(whole[0], whole[9], whole.some(Boolean));

  for (const name of ['SHA-1', 'sha-256', { name: 'SHA-384' }, 'SHA-512'])
    console.log(hex(await subtle.digest(name, bytes('abc'))));
  const key = await subtle.importKey('raw', bytes('key'), { name: 'HMAC', hash: 'SHA-256' }, true, ['verify', 'sign']);
  const signature = await subtle.sign('HMAC', key, bytes('text'));
  console.log(hex(signature), key.algorithm.hash.name, key.algorithm.length, (await subtle.exportKey('jwk', key)).k);
  console.log(
    await subtle.verify('HMAC', key, signature, bytes('text')),
    await subtle.verify('HMAC', key, signature.slice(1), bytes('text')),
  );
  const secret = await subtle.generateKey({ name: 'HMAC', hash: 'SHA-512' }, false, ['verify']);
  console.log(secret.algorithm.length);

  for (const call of [
    () => crypto.getRandomValues(new Float32Array(1)),
    () => crypto.getRandomValues(new Uint8Array(65537)),
    () => subtle.digest('MD5', bytes('')),
    () => subtle.digest('SHA-1', 'text'),
    () => subtle.sign('HMAC', secret, bytes('')),
    () => subtle.importKey('raw', bytes(''), { name: 'HMAC', hash: 'SHA-1' }, true, ['sign']),
  ])
    await (async () => call())().catch(({ name }) => console.log(name));
})();
