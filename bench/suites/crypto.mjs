// Ciphers, derived keys and signatures, beside Node, Bun and Deno. workers.mjs has more hashes.

// Name, usual size, and the call in the script.
const WORKLOADS = [
  ['crypto.hash of a short text', 50_000, 'hashOnce'],
  ['AES-GCM of 1 KB', 10_000, 'aesSmall'],
  ['AES-GCM of 1 MB', 50, 'aesLarge'],
  ['PBKDF2, 4,096 rounds', 40, 'pbkdf2'],
  ['ECDSA signature', 1_000, 'ecdsa'],
  ['ECDSA signature, from PEM', 300, 'ecdsaPem'],
  ['Ed25519 signature', 1_000, 'ed25519'],
  ['RSA signature', 200, 'rsa'],
  ['16 random bytes', 30_000, 'randomBytes'],
  ['base64 of 1 MB', 50, 'base64'],
];

export default async function (bench) {
  for (const [name, size, call] of WORKLOADS) {
    const contenders = (count) => bench.runtimes(bench.file('scripts/crypto/calls.cjs'), [count, call]);
    await bench.compare({ name, size, contenders });
  }
}
