// A getter of `then` asks a generator for more while its last value is being delivered.
async function* produce() {
  yield 1;
  console.log('got', await new Promise((resolve) => setImmediate(resolve, 'late')));
  yield 2;
}

const iterator = produce();
Object.defineProperty(Object.prototype, 'then', {
  configurable: true,
  get() {
    delete Object.prototype.then;
    iterator.next().then(({ value }) => console.log('second', value));
    return undefined;
  },
});
iterator.next().then(({ value }) => console.log('first', value));
