'use strict';
function fail() {
  throw new Error(this === undefined ? 'reader' : 'reader with this');
}
const readers = {
  'Array.from': (items) => Array.from(items, fail),
  'Uint8Array.from': (items) => Uint8Array.from(items, fail),
  Map: (items) => new Map(items),
  WeakSet: (items) => new WeakSet(items),
  AggregateError: (items) => new AggregateError(items),
  'Object.groupBy': (items) => Object.groupBy(items, fail),
  'Object.groupBy, key': (items) => Object.groupBy(items, () => ({ toString: fail })),
  'Map.groupBy': (items) => Map.groupBy(items, fail),
};

for (const [name, read] of Object.entries(readers)) {
  for (const works of [true, false]) {
    const seen = [];
    let left = 1;
    const iterator = { next: () => (works ? { done: !left--, value: 1 } : null), return: () => seen.push('closed') };
    try {
      read({
        get [Symbol.iterator]() {
          seen.push('looked up');
          return () => iterator;
        },
      });
    } catch (error) {
      seen.push(error instanceof TypeError ? error.name : error.message);
    }
    console.log(name, works, seen.join());
  }
}
console.log(Array.from({ [Symbol.iterator]: null, length: 1, 0: 'a' }));
console.log(Object.groupBy([1], () => ({ toString: () => (console.log('converted'), 'key') })));
