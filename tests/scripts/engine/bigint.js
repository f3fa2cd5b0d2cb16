// BigInts beside numbers, and at the edges of the engine's 32-bit limbs.
let x = 10n ** 20n;
x--;
console.log(`${x} ${--x} ${x++} ${++x} ${BigInt.asUintN(64, -1n)}`);
console.log(-1n < -2.5, -25281n < -(2 ** 32), -2.5 < -1n, -(2n ** 80n) < -0.5, -1n < -5e-324);

const bigs = [0n, 1n, 3n, 25281n, 10n ** 20n];
for (const bits of [31n, 32n, 53n, 63n, 64n, 96n]) bigs.push(2n ** bits - 1n, 2n ** bits, 2n ** bits + 1n);
bigs.push(...bigs.map((each) => -each));
const numbers = [0, 5e-324, 0.5, 1, 2.5, 2 ** 31, 2 ** 32, 2 ** 53, 2 ** 64, 1e20, 1e300, Infinity, NaN];
numbers.push(...numbers.map((each) => -each));
const counts = [0, 1, 2, 31, 32, 33, 63, 64, 65, 128];

/** Prints a digest of the operation's results for every BigInt with each of `others`. */
function sweep(name, others, operation) {
  let digest = 0;
  for (const a of bigs) {
    for (const b of others) {
      for (const character of `${operation(a, b)};`) digest = (Math.imul(digest, 31) + character.charCodeAt(0)) | 0;
    }
  }
  console.log(name, digest);
}

const compare = (a, b) => [a < b, a <= b, a > b, a >= b, a == b, b < a];
sweep('with numbers', numbers, compare);
sweep('with BigInts', bigs, compare);
sweep('with strings', [...bigs.map(String), '', ' 0x10 ', '1.5', '-'], compare);
sweep('arithmetic', bigs, (a, b) => [a + b, a - b, a * b, b && a / b, b && a % b]);
sweep('logic', bigs, (a, b) => [a & b, a | b, a ^ b]);
sweep('shifts', counts.map(BigInt), (a, b) => [a << b, a >> b, a << -b, a >> -b]);
sweep('powers', [0n, 1n, 2n, 3n, 31n, 32n], (a, b) => a ** b);
sweep('truncation', counts, (a, b) => [BigInt.asIntN(b, a), BigInt.asUintN(b, a)]);
sweep('text', [2, 8, 10, 16, 32, 36], (a, b) => a.toString(b));
sweep('unary', [0], (a) => [-a, ~a, Number(a), BigInt(Number(a)), a--, a++, ++a, new BigInt64Array([a])[0]]);
