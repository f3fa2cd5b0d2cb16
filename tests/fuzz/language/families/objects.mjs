// Properties: their order and attributes, prototypes and proxies, on ordinary objects and on exotic ones.

const NAMES = 'p q r';

const key = (d) => d.word(`'x' 'x' 'y' 'z' 0 0 1 2 7 '01' -1 1.5 'length' 4294967295 Symbol.for('s')`);
const value = (d) => d.word(`0 1 1 2 3 -0 NaN 'v' undefined null`);

function descriptor(d) {
  const flags = (names) => names.filter(() => d.chance(0.5)).map((name) => `${name}: ${d.chance(0.6)}`);
  const accessors = [`get: ${d.word('getter getter undefined')}`, `set: ${d.word('setter setter undefined')}`];
  const own = d.chance(0.3)
    ? accessors.filter(() => d.chance(0.7))
    : [...d.several(0, 1, () => `value: ${value(d)}`), ...flags(['writable'])];
  return `{ ${[...own, ...flags(['enumerable', 'configurable'])].join(', ')} }`;
}

/** A proxy whose one trap may not tell the truth. */
function liar(d, target) {
  const traps = [
    () => `get: () => ${value(d)}`,
    () =>
      `${d.word('set has deleteProperty defineProperty preventExtensions isExtensible setPrototypeOf')}: () => ${d.chance(0.6)}`,
    () => `ownKeys: () => [${d.several(0, 3, () => d.word(`'x' 'y' '0' '1' 'length'`)).join(', ')}]`,
    () => `getOwnPropertyDescriptor: () => (${d.chance(0.3) ? 'undefined' : descriptor(d)})`,
  ];
  return `new Proxy(${target}, { ${d.pick(traps)()} })`;
}

function object(d, label) {
  const plain = () =>
    d.pick([
      '{}',
      '{ y: 1, x: 2, 1: 3 }',
      '[1, 2]',
      '[, 1]',
      'Object.create(null)',
      'Object.seal({ x: 1 })',
      'Object.freeze({ x: 1 })',
    ]);
  return d.weighted([
    [6, plain],
    [3, () => `spied(${label}, ${plain()})`],
    [2, () => liar(d, plain())],
    [1, () => `new Proxy(${plain()}, {})`],
    [1, () => `Object('ab')`],
    // Strict, because V8 loses an element that is defined with no value on the other kind.
    [1, () => `(function () { 'use strict'; return arguments; })(1, 2)`],
  ])[1]();
}

function step(d) {
  const [x, y] = [d.word(NAMES), d.word(NAMES)];
  return d.weighted([
    [5, () => `${x}[${key(d)}] = ${value(d)}`],
    [3, () => `${x}[${key(d)}]`],
    [1, () => `${x}[${key(d)}]${d.pick(['++', ' ??= 5', ' &&= 6'])}`],
    [2, () => `delete ${x}[${key(d)}]`],
    [1, () => `${key(d)} in ${x}`],
    [5, () => `${d.word('Object Reflect')}.defineProperty(${x}, ${key(d)}, ${descriptor(d)}) === true`],
    [2, () => `${d.word('Object.getOwnPropertyDescriptor Object.hasOwn Reflect.deleteProperty')}(${x}, ${key(d)})`],
    [2, () => `Reflect.set(${x}, ${key(d)}, ${value(d)}, ${y})`],
    [1, () => `Reflect.get(${x}, ${key(d)}, ${y})`],
    [
      3,
      () =>
        `${d.word('Object.keys Object.entries Object.values Reflect.ownKeys Object.getOwnPropertyDescriptors JSON.stringify')}(${x})`,
    ],
    [1, () => d.pick([`{ ...${x} }`, `(({ x, ...rest }) => rest)(${x})`, `void Object.assign(${x}, ${y})`])],
    [1, () => `void Object.${d.word('freeze seal preventExtensions')}(${x})`],
    [1, () => `Object.${d.word('isSealed isExtensible')}(${x})`],
    // V8 overlooks that an array's length can still be written.
    [0.5, () => `Array.isArray(${x}) || Object.isFrozen(${x})`],
    // In one direction only, since a proxy can hide a cycle.
    [1.5, () => `Reflect.setPrototypeOf(${d.pick(['p, q', 'q, r', 'p, r', 'r, null'])})`],
    [1, () => `keysOf(${x})`],
  ])[1]();
}

export default function generate(d) {
  return [
    d.maybe(0.5, `'use strict';`),
    `const getter = () => log('getter', 4), setter = (x) => void log('setter', x); // keep`,
    // The specification leaves it open how for-in asks a proxy for its keys.
    `const keysOf = (x) => { const keys = []; if (!hasProxy) for (const key in x) keys.push(key); return keys; }; // keep`,
    ...((lines) => [...lines, `const hasProxy = ${/spied|Proxy/.test(lines.join())};`])(
      NAMES.split(' ').map((name, index) => `const ${name} = ${object(d, index)};`),
    ),
    ...d.several(10, 25, (index) => `attempt(${index}, () => (${step(d)}));`),
  ];
}
