// A property that is writable but not configurable, such as an array's length, through a defineProperty trap.
const observed = (target) => new Proxy(target, { defineProperty: Reflect.defineProperty });

const list = observed([1, 2]);
console.log(list.push(3), list.shift(), list.splice(0, 1), [...list]);

const sealed = observed(Object.seal({ x: 1 }));
sealed.x = 2;
Object.defineProperty(sealed, 'x', { writable: true });
console.log(sealed.x);

try {
  Object.defineProperty(new Proxy([], { defineProperty: () => true }), 'length', { value: 0, writable: false });
} catch (error) {
  console.log(error.name);
}
