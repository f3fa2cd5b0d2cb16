// A generator can be left at a yield in any part of a statement, and closes what is open by then.
/* eslint-disable no-unused-vars */
const log = [];
const items = (name) => ({
  [Symbol.iterator]: () => ({ next: () => ({ value: [] }), return: () => (log.push(`closed ${name}`), {}) }),
});
const resource = (name) => ({ [Symbol.dispose]: () => log.push(`disposed ${name}`) });

const bodies = [
  'for (const x of yield);',
  'for (const x in yield);',
  'for (const y of items("outer")) for (const x of yield);',
  'for (const [x = yield] of items("loop"));',
  'for (let { x = yield } of items("loop"));',
  'for (log[yield] of items("loop"));',
  'for ({ x: log.x = yield } of items("loop"));',
  'for (const y of items("outer")) for ([log.x = yield] of items("inner"));',
  'for (const { x = yield } in { a: 1 });',
  'let of = { a: 1 }; for (of[yield] in of);',
  'let of = items("of"); for (of[yield] of of);',
  'for (var x = yield in {});',
  'using first = yield;',
  'using first = resource(1), second = yield;',
  'using first = resource(1); using second = resource(2), third = yield;',
  'for (using first = resource(1), second = yield; ; );',
  'try { throw {} } catch ({ x = yield }) {} finally { log.push("inner finally") }',
];
const asyncBodies = [
  'for await (const x of yield);',
  'for await (const [x = yield] of items("loop"));',
  'await using first = resource(1), second = yield;',
];

(async () => {
  for (const [prefix, body] of [
    ...bodies.map((body) => ['', body]),
    ...[...bodies, ...asyncBodies].map((body) => ['async ', body]),
  ]) {
    for (const method of ['return', 'throw']) {
      const generator = eval(`(${prefix}function* () { try { ${body} } finally { log.push('finally') } })()`);
      await generator.next();
      try {
        log.push(JSON.stringify(await generator[method](7)));
      } catch (error) {
        log.push(`threw ${error}`);
      }
    }
    console.log(`${prefix}${body}\n  ${log.splice(0).join(', ')}`);
  }
})();
