// DSA and ECDSA signatures. OpenSSL has them in DER, and IEEE P1363 has the two integers side by side.
const { widen } = require('./keys.js');

const SEQUENCE = 0x30;
const INTEGER = 2;

/** The size of each of the integers. @param {import('./keys.js').Key} key */
const halfSize = (key) => (key.kind === 'dsa' ? key.integer('q').length : Math.ceil(key.bits / 8));

/** @param {Uint8Array} bytes */
function trim(bytes) {
  let start = 0;
  while (start < bytes.length - 1 && !bytes[start]) start++;
  return bytes.subarray(start);
}

/**
 * @param {import('./keys.js').Key} key
 * @param {Uint8Array} der As OpenSSL wrote it.
 */
function toP1363(key, der) {
  const size = halfSize(key);
  const both = new Uint8Array(2 * size);
  for (let at = der[1] < 0x80 ? 2 : 3, half = 0; half < 2; half++, at += 2 + der[at + 1])
    both.set(widen(trim(der.subarray(at + 2, at + 2 + der[at + 1])), size), half * size);
  return both;
}

/**
 * @param {import('./keys.js').Key} key
 * @param {Uint8Array} both
 * @returns {Uint8Array} It is empty, and so never verifies, if the size is wrong.
 */
function fromP1363(key, both) {
  const size = halfSize(key);
  if (both.length !== 2 * size) return new Uint8Array(0);
  const der = new Uint8Array(both.length + 9);
  let end = 3;
  for (const half of [trim(both.subarray(0, size)), trim(both.subarray(size))]) {
    const length = half.length + (half[0] >> 7);
    der[end] = INTEGER;
    der[end + 1] = length;
    end += 2 + length;
    der.set(half, end - half.length);
  }
  const head = end - 3 < 0x80 ? [SEQUENCE, end - 3] : [SEQUENCE, 0x81, end - 3];
  der.set(head, 3 - head.length);
  return der.subarray(3 - head.length, end);
}

module.exports = { fromP1363, toP1363 };
