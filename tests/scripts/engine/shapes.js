// Objects that take the same steps share their shapes, and a change to one leaves the others alone.
let seed = 7;
const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;

const PARENTS = [Object.prototype, null, { inherited: 1 }];
const MAKERS = [
  () => Object.create(PARENTS[random(3)]),
  () => Promise.resolve(),
  () => new Map(),
  () => new Uint8Array(0),
  () => [].values(),
  () => async () => {},
];
const pairs = Array.from({ length: 40 }, () => [{}, new Map()]);
const describe = (object, key) => JSON.stringify([key, Object.getOwnPropertyDescriptor(object, key)]);

let wrong = 0;
for (let step = 0; step < 30_000; step++) {
  const at = random(pairs.length);
  const [object, model] = pairs[at];
  const key = `k${random(10) ? model.size : random(90)}`;
  const action = random(40);
  if (action < 2) {
    pairs[at] = [MAKERS[random(MAKERS.length)](), new Map()];
  } else if (action === 2) {
    delete object[key];
    model.delete(key);
  } else if (action === 3) {
    Object.setPrototypeOf(object, PARENTS[random(3)]);
  } else if (action < 7) {
    model.set(key, { value: step, writable: true, enumerable: action > 4, configurable: true });
    Object.defineProperty(object, key, model.get(key));
  } else if (action < 38) {
    object[key] = step;
    model.set(key, { value: step, writable: true, enumerable: model.get(key)?.enumerable ?? true, configurable: true });
  } else {
    const keys = Object.getOwnPropertyNames(object).filter((name) => name[0] === 'k');
    const expected = [...model].map((entry) => JSON.stringify(entry));
    wrong += keys.map((name) => describe(object, name)).join() !== expected.join();
  }
}
console.log('objects that differ from their models:', wrong);

// A setter that arrives later still sees a step that has been taken many times.
class Point {
  constructor() {
    this.x = 1;
    this.y = 2;
  }
}
for (let i = 0; i < 5; i++) new Point();
// eslint-disable-next-line no-setter-return
Object.defineProperty(Point.prototype, 'y', { set: (y) => console.log('set', y) });
console.log(Object.keys(new Point()), Object.keys(Object.freeze(new Point())), Object.isFrozen(new Point()));
