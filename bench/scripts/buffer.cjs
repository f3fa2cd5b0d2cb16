// buffer.cjs COUNT KIND: does one kind of work on bytes that many times, and prints a checksum.
const { Buffer } = require('node:buffer');
const [count, kind] = [Number(process.argv[2]), process.argv[3]];

const large = 'Grüße aus Köln, and plenty of plain text after it. '.repeat(2000);
const bytes = Buffer.from(large);

const KINDS = {
  short: (i) => Buffer.from(`message ${i}`).toString().length,
  utf8: () => Buffer.from(large).toString().length,
  base64: () => Buffer.from(bytes.toString('base64'), 'base64').length,
  numbers: (i) => bytes.readUInt16LE(bytes.writeUInt32BE(i, i % 1000) - 2),
};

let sum = 0;
for (let i = 0; i < count; i++) sum += KINDS[kind](i);
console.log(String(sum));
