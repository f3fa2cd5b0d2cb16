// Takes many minutes if dropping a weak reference walks all the others to the same object.
const COUNT = 200_000;
const key = {};

const maps = Array.from({ length: COUNT }, (_, i) => new WeakMap().set(key, i));
const refs = maps.map(() => new WeakRef(key));
console.log(maps.every((map, i) => map.get(key) === i && map.delete(key) && !map.has(key)));
console.log(refs.every((ref) => ref.deref() === key));
refs.length = 0;
