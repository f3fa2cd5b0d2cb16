const util = require('node:util');
const show = require('./parts/show.cjs');

const samples = [
  new Map(),
  Object.create(Map.prototype),
  { [Symbol.toStringTag]: 'Date' },
  new Proxy([], {}),
  async function* pages() {},
  (function () {
    return arguments;
  })(),
  Object(1n),
  new Set().values(),
  Buffer.alloc(1),
  Object.setPrototypeOf(new TypeError(), null),
  Promise.resolve(),
];
for (const sample of samples)
  console.log(
    Object.keys(util.types)
      .filter((name) => util.types[name](sample))
      .sort(),
  );

const options = {
  force: { type: 'boolean', short: 'f' },
  tag: { type: 'string', short: 't', multiple: true, default: ['x'] },
};
for (const line of ['-fta --tag=b --no-force -- -c', '', '--tag', '-t -f', '--force=1', '--nope']) {
  const args = line.split(' ').filter(Boolean);
  show(() =>
    JSON.stringify(util.parseArgs({ args, options, tokens: true, allowPositionals: true, allowNegative: true })),
  );
}
console.log({ ...util.parseEnv('# note\r\nexport B = "x\\ny" # end\r\nA=plain # end\nC=\'two\nlines\'\nD=') });

const styled = util.styleText(['red', 'bold'], `a${util.styleText('dim', 'b', { validateStream: false })}c`, {
  validateStream: false,
});
console.log(JSON.stringify(styled), util.stripVTControlCharacters(styled), util.diff(['a', 'b'], ['a', 'c']));
console.log(util.getSystemErrorName(-2), util.getSystemErrorMessage(-21), util.debuglog('quiet').enabled);
console.log(util.isDeepStrictEqual(new Set([[1], [2]]), new Set([[2], [1]])), util.isDeepStrictEqual([0], [-0]));
console.log(util.getCallSites(1)[0].scriptName === __filename);
show(() => util.promisify(1));

process
  .removeAllListeners('warning')
  .on('warning', (warning) => console.log(warning.name, warning.code, warning.message));
const old = util.deprecate((a, b) => a + b, 'use another', 'DEP_TEST');
console.log(old(1, 2), old(3, 4), old.length);

const doubled = util.promisify(function double(n, done) {
  done(n < 0 && new Error('negative'), n * 2);
});
doubled(2).then((result) => console.log(doubled.name, result));
doubled(-1).catch((error) => console.log(error.message));
util.callbackify(() => Promise.reject(0))((error) => console.log(error.code, error.reason));
