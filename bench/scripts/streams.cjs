// streams.cjs COUNT: COUNT objects go through a pipeline of three streams.
const { Readable, Transform, Writable, pipeline } = require('node:stream');

let left = Number(process.argv[2]);
let total = 0;
pipeline(
  new Readable({
    objectMode: true,
    read() {
      this.push(left > 0 ? left-- : null);
    },
  }),
  new Transform({ objectMode: true, transform: (number, encoding, done) => done(null, number % 7) }),
  new Writable({
    objectMode: true,
    write(number, encoding, done) {
      total += number;
      done();
    },
  }),
  () => console.log(String(total)),
);
