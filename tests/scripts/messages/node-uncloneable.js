const { markAsUncloneable } = require('worker_threads');

class Own {}
for (const value of [{}, new Own(), Object.freeze({ a: 1 }), [1], new Map(), new ArrayBuffer(1), 1]) {
  markAsUncloneable(value);
  try {
    console.log(structuredClone({ value }));
  } catch (error) {
    console.log(error.name, error.message, Reflect.ownKeys(value), structuredClone(Object.create(value)));
  }
}
