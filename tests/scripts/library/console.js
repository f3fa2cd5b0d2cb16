const { Console } = require('node:console');
const show = require('./parts/show.cjs');

console.log();
console.log('lone \ud800 half', '100%', 1.5, -0, null);
console.group('group', 1);
console.info('two\nlines', { a: 1 });
console.groupCollapsed();
console.table([{ a: 1, b: '漢字' }, { a: 22, c: { x: 1, y: 2, z: 3 } }, 5]);
console.groupEnd();
console.groupEnd();
console.groupEnd();
console.table(new Map([['k', [1, 2, 3, 4]]]));
console.table({ row: { x: 1, z: 2 } }, ['x', 'y']);
console.table('no table');
console.count();
console.count();
console.countReset();
console.count();
console.dir({ a: { b: 1 } }, { depth: 0 });

const written = [];
const stream = (name) =>
  new (require('node:stream').Writable)({
    write(chunk, _, done) {
      written.push(`${name} ${`${chunk}`.replace(/[\d.]+ms/, 'TIME').replace(/\n {4}at .*/g, '')}`);
      done();
    },
  });
const own = new Console({
  stdout: stream('out'),
  stderr: stream('err'),
  groupIndentation: 4,
  inspectOptions: { depth: 0 },
});
const { log } = own;
own.trace('from %s', 'here');
own.assert(false, 'needs %d', 2);
own.assert(true, 'never');
own.time('t');
own.timeLog('t', 'so far');
own.timeEnd('t');
own.group();
log({ a: {}, b: { c: 1 } });
console.log(written, own instanceof Console, console instanceof console.Console);
show(() => new Console({}));

const { write } = process.stdout;
process.stdout.write = (text) => write.call(process.stdout, `patched: ${text}`);
console.log('through', 'the stream');
