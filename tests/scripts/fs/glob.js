const fs = require('fs');
const path = require('path');

const { path: cwd, remove } = fs.mkdtempDisposableSync(`${require('os').tmpdir()}/glob-`);
for (const file of ['a/1.js', 'a/z/2.ts', 'a/.h/3.js', 'b/4.js', 'b/y/05', 'c', '.d']) {
  fs.mkdirSync(path.dirname(`${cwd}/${file}`), { recursive: true });
  fs.writeFileSync(`${cwd}/${file}`, '');
}
fs.symlinkSync('..', `${cwd}/a/z/up`);
fs.symlinkSync('b', `${cwd}/link`);

(async () => {
  for (const [pattern, options] of [
    ...'** * */* **/* */ **/ .* a/** **/*.{js,ts} ./**/4.js **/4.js link/* a/{1..3}.js b/y/{01..09}'.split(' '),
    ...'a/[[:digit:]].js [!a] !(a|c) +(a|@(b|c)) a/z/../* **/.h/* c/ missing/* . a\\1.js'.split(' '),
    [['b/*', 'a/*', 'a/1.js']],
    ['**', { exclude: ['a/**', '**/y'] }],
    ['**', { exclude: (name) => name === 'z' }],
    ['**', { maxDepth: 1 }],
    ['**', { followSymlinks: true }],
  ].map((each) => (Array.isArray(each) ? each : [each]))) {
    const found = fs.globSync(pattern, { cwd, ...options }).sort().join(' ');
    const later = [
      await require('util').promisify(fs.glob)(pattern, { cwd, ...options }),
      await Array.fromAsync(fs.promises.glob(pattern, { cwd, ...options })),
    ];
    console.log(`${pattern}:`, found, later.every((names) => names.sort().join(' ') === found));
  }
  const entries = fs.globSync('a/z/*', { cwd, withFileTypes: true });
  console.log(entries.map((entry) => [path.relative(cwd, entry.parentPath), entry.name, entry.isSymbolicLink()]));
  for (const args of [[1], ['*', { exclude: 1 }], ['*', { maxDepth: -1 }]])
    try {
      fs.globSync(...args);
    } catch ({ code }) {
      console.log(code);
    }
  remove();
})();
