const target = {
  get x() {
    return 1;
  },
  set x(_value) {},
};
const forwarding = (object) => new Proxy(object, { getOwnPropertyDescriptor: Reflect.getOwnPropertyDescriptor });
console.log(Object.getOwnPropertyDescriptor(forwarding(target), 'x'));
console.log(Object.isFrozen(forwarding(Object.freeze(target))));

for (const [object, lie] of [
  [target, { get: () => 2 }],
  [Object.freeze({ x: 1 }), { value: 2 }],
  [Object.seal({ x: 1 }), { value: 2 }],
]) {
  const getOwnPropertyDescriptor = (...args) => ({ ...Reflect.getOwnPropertyDescriptor(...args), ...lie });
  try {
    console.log(Object.getOwnPropertyDescriptor(new Proxy(object, { getOwnPropertyDescriptor }), 'x').value);
  } catch (error) {
    console.log(error.name);
  }
}
