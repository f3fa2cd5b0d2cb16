for (const fix of [Object.seal, Object.preventExtensions]) {
  const list = fix([1]);
  console.log(Reflect.defineProperty(list, 3, { value: 2 }), Reflect.set(new Proxy(list, {}), 1, 2), list.length);
}
