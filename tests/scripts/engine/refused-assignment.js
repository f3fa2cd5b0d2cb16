'use strict';
const refusing = new Proxy({ x: 1 }, { defineProperty: () => false });
for (const assign of [
  () => (refusing.x = 2),
  () => (refusing.y = 2),
  () => (new Proxy(Object.seal([1]), {}).length = 0),
]) {
  try {
    console.log(assign());
  } catch (error) {
    console.log(error.name);
  }
}
console.log(Reflect.set(refusing, 'x', 2), new Function('object', 'return object.x = 2')(refusing));
