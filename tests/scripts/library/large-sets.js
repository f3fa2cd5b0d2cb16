// Large Sets and Maps of objects, in another order. Each comparison is also made of pairs that differ in one member.
const assert = require('assert');

let seed = 7;
const random = () => (seed = (seed * 48271) % 2147483647);
const shuffled = (items) => items.map((item) => [random(), item]).sort(([a], [b]) => a - b).map(([, item]) => item);
const circular = (id, node = { inner: { id } }) => ((node.inner.outer = node), node);

const makers = {
  flat: (id) => ({ id }),
  deep: (id) => ({ a: { b: { c: { d: { e: [id] } } } } }),
  alike: (id) => ({ id: id < 0 ? id : id % 3 }),
  arrays: (id) => [id % 7, `${id}`],
  dates: (id) => new Date(id),
  errors: (id) => new Error(`${id}`),
  bytes: (id) => Int16Array.of(id).buffer,
  sets: (id) => new Set(shuffled([{ id }, 'x', 'y'])),
  boxed: (id) => Object(id),
  circular: (id) => circular(id),
};
const holds = (method, a, b) => {
  try {
    return (assert[method](a, b, 'unequal'), true);
  } catch {
    return false;
  }
};
const ids = Array.from({ length: 40 }, (_, id) => id);
for (const [name, make] of Object.entries(makers)) {
  const containers = [
    (ids) => new Set(ids.map(make)),
    (ids) => new Map(ids.map((id) => [make(id), 1])),
    (ids) => new Map(ids.map((id) => [{}, make(id)])),
  ];
  const results = containers.flatMap((of) =>
    ['deepStrictEqual', 'deepEqual', 'partialDeepStrictEqual'].flatMap((method) =>
      [ids, ids.with(9, -1)].map((others) => Number(holds(method, of(ids), of(shuffled(others))))),
    ),
  );
  console.log(name, results.join(''));
}
console.log(holds('deepEqual', new Set(ids.map((id) => ({ id }))), new Set(shuffled(ids).map((id) => ({ id: `${id}` })))));
console.log(holds('partialDeepStrictEqual', new Set(ids.map((id) => ({ id, more: 1 }))), new Set([{ id: 30 }, { id: 2 }])));
