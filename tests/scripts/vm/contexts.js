const assert = require('node:assert');
const { inspect, types } = require('node:util');
const vm = require('node:vm');

function show(name, run) {
  try {
    console.log(name, run());
  } catch (error) {
    console.log(name, 'threw', error.name, error.code ?? '', error instanceof Error);
  }
}

const sandbox = vm.createContext({ count: 1, __proto__: { inherited: 'yes' } });
const run = (code, options) => vm.runInContext(code, sandbox, options);
show('isContext', () => [vm.isContext(sandbox), vm.isContext({})]);
show('writes', () => run('count++; var made = 2; function twice(n) { return 2 * n }; let hidden = 3; loose = 4'));
show('sandbox', () => Object.entries(sandbox).sort());
show('lexical', () => run('hidden + twice(made)'));
show('again', () => run('let hidden'));
show('inherited', () => run('inherited'));
show('absent', () => run('[typeof process, typeof require, typeof setTimeout, typeof console]'));
show('missing', () => run('nothing'));
show('strict', () => run('"use strict"; nothing = 1'));
show('delete', () => [run('delete loose'), 'loose' in sandbox]);
show('delete declared', () => [run('delete made'), run('made'), run('"inherited" in this')]);
show('pattern', () => assert.throws(() => run('throw 1'), run('/1/')));
sandbox.self = sandbox;
show('self', () => run('[self === this, this === globalThis, (function () { return this })() === self]'));
show('keys', () => run('Object.keys(this).sort().join()'));
Object.defineProperty(sandbox, 'fixed', { value: 1 });
show('read-only', () => run('fixed = 2; fixed'));
show('read-only, strict', () => run('"use strict"; fixed = 2'));
show('define', () => [run('Object.defineProperty(this, "got", { get: () => 7 }); got'), sandbox.got]);
show('own built-ins', () => [run('Array') === Array, run('[]') instanceof Array, Array.isArray(run('[]'))]);
show('Function', () => run('Function("return count")() + (0, eval)("count")'));

show('inspect', () =>
  run('({ list: [1], map: new Map([[1, 2]]), date: new Date(0), pattern: /a/g, bytes: new Uint8Array(1), f() {} })'),
);
show('inspect classes', () => run('[new (class A {})(), Promise.resolve(1), new Set([1]), Object(1), class B {}]'));
show('error', () => inspect(run('new RangeError("far")')).split('\n')[0]);
show('types', () => [types.isNativeError(run('new Error')), types.isRegExp(run('/a/')), types.isPromise(run('(async () => {})()'))]);
show('deepEqual', () => assert.deepEqual(run('({ a: [1] })'), { a: [1] }));
show('deepStrictEqual', () => assert.deepStrictEqual(run('[1]'), [1]));
show('clone', () => structuredClone(run('({ a: new Map([[1, [2]]]), b: new Uint8Array(1) })')));
show('Buffer', () => [Buffer.from(run('new Uint8Array([1]).buffer')), Buffer.concat([run('new Uint8Array([2])')])]);
show('TextDecoder', () => new TextDecoder().decode(run('new Uint8Array([65]).buffer')));

const script = new vm.Script('typeof count === "number" ? ++count : "none"');
show('one script', () => [script.runInContext(sandbox), script.runInNewContext({ count: 9 }), script.runInThisContext()]);
const place = (code, options) => /at .*?([\w.]+:\d+:\d+)/.exec(run(code, options))[1];
show('offsets', () => place('new Error().stack', { filename: 'a.js', lineOffset: 10, columnOffset: 5 }));
show('second line', () => place('\nnew Error().stack', { filename: 'a.js', columnOffset: 5 }));
try {
  run('1;\n  throw new Error("shown")', 'b.js');
} catch (error) {
  console.log(error.stack.split('\n').slice(0, 5));
}
show('syntax', () => new vm.Script('(', 'c.js'));

for (const code of ['for (;;);', 'for (;;) try { for (;;); } catch {} finally { continue }', 'for (;;) new Promise(() => { for (;;); })']) {
  show('timeout', () => run(code, { timeout: 2 }));
}
sandbox.inner = () => vm.runInNewContext('for (;;);', {}, { timeout: 1e6 });
show('outer timeout', () => run('try { inner() } catch {}', { timeout: 2 }));
show('in time', () => run('count', { timeout: 1e6 }));

show('function', () => vm.compileFunction('return a + b + c', ['a'], { contextExtensions: [{ b: 2, c: 0 }, { c: 3 }] })(1));
show('function in context', () => vm.compileFunction('return count', [], { parsingContext: sandbox })());
show('open body', () => vm.compileFunction('}, function () {'));
show('no eval', () => vm.runInNewContext('eval("1")', {}, { contextCodeGeneration: { strings: false } }));
const plain = vm.createContext(vm.constants.DONT_CONTEXTIFY);
show('plain', () => [vm.runInContext('var a = 1; globalThis', plain) === plain, plain.a, typeof plain.Array]);
show('no context', () => vm.runInContext('1', {}));

sandbox.log = console.log;
run('Promise.resolve().then(() => log("job in the context"))');
Promise.resolve().then(() => console.log('job outside'));
process.once('unhandledRejection', (error) => console.log('rejected', error.message));
run('Promise.reject(new Error("there"))');
setTimeout(() => {
  const options = { filename: 'd.js', importModuleDynamically: vm.constants.USE_MAIN_CONTEXT_DEFAULT_LOADER };
  process.removeAllListeners('warning');
  run('import("node:path")', options).then(({ sep }) => console.log('imported', sep));
});
