// Arrays, typed arrays, maps, sets, iterator helpers and JSON, also when a callback changes what is being walked.

const TYPED = 'Uint8Array Int8Array Uint8ClampedArray Int16Array Uint32Array Float32Array Float64Array';

const primitive = (d) => d.word(`0 -0 1 2 3 10 -1 1.5 2.5 300 NaN 'a' 'b' '1' '' null undefined true`);
const index = (d) =>
  d.chance(0.85) ? d.between(-3, 6) : d.word(`undefined NaN Infinity -Infinity 1.7 '1' boxed(0,1)`);
const indices = (d, least, most) => d.several(least, most, () => index(d)).join(', ');

function value(d, depth = 0) {
  if (depth > 1 || d.chance(0.8)) return primitive(d);
  return d.chance(0.5)
    ? array(d, depth + 1)
    : `{ ${d.several(0, 3, () => `${d.word('x y 1 0')}: ${value(d, depth + 1)}`).join(', ')} }`;
}

const values = (d, least, most) => d.several(least, most, () => value(d)).join(', ');
const array = (d, depth = 0) => `[${d.several(0, 6, () => (d.chance(0.08) ? '' : value(d, depth))).join(', ')}]`;

function change(d) {
  return d.pick([
    () => `list.${d.word('pop shift')}()`,
    () => `list.${d.word('push unshift')}(${value(d)})`,
    () => `list.length = ${d.below(8)}`,
    () => `delete list[${d.below(4)}]`,
    () => `list[${d.below(9)}] = ${value(d)}`,
    () => `${d.word('set map')}.delete(${primitive(d)})`,
    () => d.pick([`set.add(${primitive(d)})`, `map.set(${primitive(d)}, ${value(d)})`, `${d.word('set map')}.clear()`]),
    () => `buffer.resize(${d.below(5) * 8})`,
  ])();
}

function callback(d, result = d.word('x x y !x x>1 y%2 [x,y] true false')) {
  return `(x, y) => (log('called', x, y), ${d.chance(0.25) ? `fuel() && (${change(d)}), ` : ''}${d.chance(0.04) ? 'raise(1)' : result})`;
}

function listMethod(d, isTyped) {
  const item = () => (isTyped ? primitive(d) : value(d));
  return d.weighted([
    [4, () => `${d.word('map filter forEach some every find findIndex findLast findLastIndex')}(${callback(d)})`],
    [1, () => `${d.word('reduce reduceRight')}(${callback(d)}${d.maybe(0.5, ', 0')})`],
    [2, () => `${d.word('indexOf lastIndexOf includes')}(${primitive(d)}${d.maybe(0.5, `, ${index(d)}`)})`],
    [3, () => `${d.word('slice at copyWithin')}(${indices(d, 1, 3)})`],
    [2, () => d.pick([`fill(${item()}, ${indices(d, 0, 2)})`, `with(${index(d)}, ${item()})`])],
    [2, () => `${d.word('reverse toReversed join sort toSorted')}()`],
    [1, () => `${d.word('sort toSorted')}((x, y) => String(y).length - String(x).length)`],
    ...(isTyped
      ? [
          [
            2,
            () =>
              d.pick([
                `subarray(${indices(d, 0, 2)})`,
                `set(${d.pick([array(d, 2), 'typed.subarray(1)'])}, ${d.below(3)})`,
              ]),
          ],
        ]
      : [
          [3, () => `${d.word('splice toSpliced')}(${[indices(d, 1, 2), ...d.several(0, 2, item)].join(', ')})`],
          [2, () => `${d.word('push unshift concat')}(${values(d, 0, 3)})`],
          [2, () => d.pick(['pop()', 'shift()', `flat(${d.below(3)})`, `flatMap(${callback(d)})`])],
        ]),
  ])[1]();
}

function iterator(d) {
  const quirks = d.pick([
    '',
    '',
    '',
    `return: 'throws'`,
    `return: 'missing'`,
    `return: 'primitive'`,
    `next: 'throws'`,
    `next: 'primitive'`,
  ]);
  const start = d.pick([
    `${d.word('list set map typed')}.${d.word('keys values entries')}()`,
    `Iterator.from(iterable(1, ${array(d)}, { ${quirks} }))`,
    `(function* () { try { yield* ${array(d)}; } finally { log('closed'); } })()`,
  ]);
  const helper = () =>
    d.pick([
      `.${d.word('map filter')}(${callback(d)})`,
      `.${d.word('take drop')}(${d.chance(0.9) ? d.below(4) : index(d)})`,
      `.flatMap(${callback(d, d.pick(['[x, y]', 'x', `iterable(2, [x, y], { ${quirks} })`]))})`,
    ]);
  return start + d.several(0, 3, helper).join('');
}

function question(d) {
  const source = () => d.pick([() => d.word('list set map typed'), () => iterator(d), () => array(d)])();
  const setMethods = 'union intersection difference symmetricDifference isSubsetOf isSupersetOf isDisjointFrom';
  return d.weighted([
    [8, () => `list.${listMethod(d, false)}`],
    // V8 does not read the only element of a list that it sorts.
    [
      2,
      () =>
        `Array.prototype.${listMethod(d, false)
          .replace(/^sort/, 'toSorted')
          .replace('(', `.call(${d.pick(['spied(3, list)', '{ length: 3, 0: 1, 2: 3 }'])}, `)}`,
    ],
    [4, () => `typed.${listMethod(d, true)}`],
    [3, () => change(d)],
    [
      3,
      () =>
        `${iterator(d)}.${d.chance(0.4) ? 'toArray()' : `${d.word('some every find forEach reduce')}(${callback(d)})`}`,
    ],
    [1, () => `cursor = ${iterator(d)}, 0`],
    [3, () => `cursor.${d.word('next next next return')}?.()`],
    [1, () => `${d.word('set map')}.forEach(${callback(d)})`],
    [1.5, () => `set.${d.word(setMethods)}(${d.pick(['map', 'set', `new Set(${array(d, 2)})`])})`],
    [1.5, () => `${d.word('Array.from Object.groupBy Map.groupBy Int16Array.from')}(${source()}, ${callback(d)})`],
    [1, () => `${d.pick(['new Set', 'new Map', 'Object.fromEntries', `new ${d.word(TYPED)}`])}(${source()})`],
    [
      1,
      () =>
        `JSON.stringify([list, ${value(d)}], ${d.pick(['null', `['x', 1]`, callback(d, 'y')])}, ${d.word(`0 1 '-' 20`)})`,
    ],
    [1, () => `JSON.parse(JSON.stringify(${array(d)}), ${callback(d, d.word('y y x?y:1 y||undefined'))})`],
    // Only once: V8 takes an empty array that is sealed for a frozen one.
    [0.2, () => `Object.isExtensible(list) && Object.${d.word('freeze seal preventExtensions')}(list)`],
    [
      0.2,
      () => `Object.defineProperty(list, ${d.word(`1 4 'length'`)}, { ${d.word('writable configurable')}: false })`,
    ],
    [0.2, () => `new WeakRef({ x: ${primitive(d)} }).deref()`],
    // Too deep for any stack.
    [
      0.003,
      () =>
        `{ let it = [1].values(); for (let i = 0; i < 3e5; i++) it = it.${d.word('map filter')}(Boolean); return it.next(); }`,
    ],
  ])[1]();
}

export default function generate(d) {
  const step = (label, text) => `attempt(${label}, () => ${text.startsWith('{') ? text : `(${text})`});`;
  return [
    d.maybe(0.5, `'use strict';`),
    `let list = ${array(d)}, set = new Set(${array(d, 2)}), map = new Map(${array(d, 2)}.entries()), cursor = set.values();`,
    `const buffer = new ArrayBuffer(32, { maxByteLength: 32 }), typed = new ${d.word(TYPED)}(buffer, ${d.pick(['0', '8', '8, 3'])});`,
    'typed.set([3, 1, 2]);',
    ...d.several(10, 25, (label) => step(label, question(d))),
    `log('all', list, set, map, typed);`,
  ];
}
