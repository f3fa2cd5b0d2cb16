// A readable side's queue, against a plain array, under seeded pushes, unshifts and reads.
const { Readable } = require('node:stream');

let seed = 1;
const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;

for (const objectMode of [true, false]) {
  const stream = new Readable({ objectMode, read() {} });
  const model = [];
  let [agreed, longest] = [0, 0];
  for (let step = 0; step < 5000; step++) {
    const items = Array.from({ length: objectMode ? 1 : 1 + below(5) }, () => below(256));
    const chunk = objectMode ? items[0] : Buffer.from(items);
    const choice = below(step % 1000 < 500 ? 3 : 8);
    if (choice < 2) {
      stream[choice ? 'push' : 'unshift'](chunk);
      model[choice ? 'push' : 'unshift'](...items);
    } else if (model.length) {
      const size = objectMode ? 1 : 1 + below(Math.min(model.length, 7));
      const read = stream.read(size);
      if (`${objectMode ? read : [...read]}` === `${model.splice(0, size)}`) agreed++;
      else console.log('differs at', step);
    }
    if (stream.readableLength !== model.length) console.log('length differs at', step);
    longest = Math.max(longest, model.length);
  }
  console.log(agreed, longest);
}
