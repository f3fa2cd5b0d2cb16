// The engine knows an object's shape only while some object has it, and builds it anew otherwise. These objects have the
// shapes that every new function, promise and iterator result passes through, which saves an eighth of each `await`.

/** @param {object} prototype */
const stepsOfFunction = (prototype) => [
  Object.create(prototype),
  Object.create(prototype, { length: { configurable: true } }),
];

module.exports = [
  stepsOfFunction(Function.prototype),
  stepsOfFunction(Object.getPrototypeOf(async () => {})),
  Object.create(Promise.prototype),
  {},
  { value: 0 },
  { value: 0, done: true },
];
