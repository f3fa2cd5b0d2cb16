// Takes many minutes if each step at the front of an array moves all of it.
// So does Node, which prints the same with fewer steps.
const STEPS = 200_000;
const numbers = () => Array.from({ length: STEPS }, (_, i) => i);
const inOrder = (take) => numbers().every((number) => take() === number);

const queue = numbers();
console.log(
  inOrder(() => queue[queue.push(queue.shift()) - 1]),
  inOrder(() => queue.shift()),
  queue.length,
);
console.log(
  inOrder(() => queue.unshift(queue.length) && queue[0]),
  inOrder(() => queue.pop()),
  queue.length,
);
const spliced = numbers();
console.log(
  inOrder(() => spliced.splice(0, 1)[0]),
  spliced.length,
);

// The same steps on an array and on an object that only looks like one.
let seed = 1;
const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
let wrong = 0;
for (let round = 0; round < 100; round++) {
  const [array, model] = [[], { length: 0 }];
  for (let i = 0; i < 100; i++) {
    const method = ['push', 'pop', 'shift', 'unshift', 'splice'][random(5)];
    const items = Array.from({ length: random(4) }, () => [i]);
    if (method === 'splice') items.unshift(random(20) - 10, random(4));
    wrong += String(array[method](...items)) !== String([][method].apply(model, items));
    wrong += array.join() !== [].join.call(model);
  }
  Object.freeze(array);
  wrong += array.join() !== [].join.call(model);
}
console.log(wrong);

const fixedLength = (array) => Object.defineProperty(array, 'length', { writable: false });
for (const restrict of [Object.freeze, Object.seal, Object.preventExtensions, fixedLength]) {
  for (const change of [(array) => array.unshift(0), (array) => array.splice(0, 0, 0)]) {
    try {
      console.log(change(restrict([1, 2, 3])));
    } catch (error) {
      console.log(error.name);
    }
  }
}
