// Makes seeded random file calls in the current folder, and prints each result. Every path stays inside it.
const fs = require('node:fs');

let state = Number(process.argv[2]) * 7919;
const below = (count) => (state = (state * 48271) % 2147483647) % count;
const pick = (choices) => choices[below(choices.length)];
const name = () => Array.from({ length: pick([1, 1, 2, 2, 3]) }, () => pick([...'aabbcde'])).join('/');
const place = () => name() + pick(['', '', '', '', '', '', '', '/']);
const brief = (status) => [status.mode.toString(8), status.isDirectory() ? 0 : status.size];
const held = [];

function withFile(file, flags, use) {
  const fd = fs.openSync(file, flags);
  try {
    return use(fd);
  } finally {
    fs.closeSync(fd);
  }
}

const walk = (folder) =>
  fs.readdirSync(folder, { withFileTypes: true }).map((entry) => {
    const file = `${folder}/${entry.name}`;
    return [
      entry.name,
      entry.isDirectory() ? walk(file) : entry.isFile() ? fs.readFileSync(file, 'utf8') : fs.readlinkSync(file),
    ];
  });

const CALLS = {
  read: (file) => fs.readFileSync(file, 'utf8'),
  write: (file) => fs.writeFileSync(file, `w${below(99)}`, { flag: pick(['w', 'wx', 'a', 'r+']) }),
  stat: (file) => brief(fs.statSync(file)),
  lstat: (file) => brief(fs.lstatSync(file)),
  access: (file) => fs.accessSync(file, fs.constants.W_OK),
  list: (file) => fs.readdirSync(file),
  realpath: (file) => pick([fs.realpathSync, fs.realpathSync.native])(file).slice(process.cwd().length),
  readlink: (file) => fs.readlinkSync(file),
  mkdir: (file) => fs.mkdirSync(file, { recursive: !below(2) })?.replace(process.cwd(), ''),
  rmdir: (file) => fs.rmdirSync(file),
  unlink: (file) => fs.unlinkSync(file),
  rm: (file) => below(4) || fs.rmSync(file, { recursive: true }),
  rename: (file, other) => fs.renameSync(file, other),
  link: (file, other) => fs.lstatSync(file).isSymbolicLink() || fs.linkSync(file, other),
  symlink: (file) => fs.symlinkSync(name(), file),
  copy: (file, other) => fs.copyFileSync(file, other),
  chmod: (file) => fs.chmodSync(file, pick([0o700, 0o755])),
  utimes: (file) => [fs.utimesSync(file, 5, 7), fs.statSync(file).mtimeMs],
  truncate: (file) => fs.truncateSync(file, below(3)),
  fchmod: (file) => withFile(file, 'r', (fd) => [fs.fchmodSync(fd, 0o711), brief(fs.fstatSync(fd))]),
  ftruncate: (file) => withFile(file, pick(['r', 'r+']), (fd) => fs.ftruncateSync(fd, 1)),
  hold: (file) => held.push(fs.openSync(file, 'r')),
  reread() {
    const bytes = Buffer.alloc(9);
    return held.length && bytes.toString('utf8', 0, fs.readSync(pick(held), bytes, 0, bytes.length, 0));
  },
};

for (let step = 0; step < 150; step++) {
  const [call, file, other] = [pick(Object.keys(CALLS)), place(), place()];
  let result;
  try {
    result = JSON.stringify(CALLS[call](file, other));
  } catch (error) {
    result = error.code ?? error.stack;
  }
  console.log(call, file, other, result);
}
console.log(JSON.stringify(walk('.')));
