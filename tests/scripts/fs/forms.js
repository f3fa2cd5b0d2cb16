// modes: node node10
// The same calls in each of the three forms: results, and errors with all their fields.
const fs = require('fs');
const os = require('os');
const path = require('path');
const { pathToFileURL } = require('url');
const { inspect } = require('util');

const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'phased-')));
const forms = {
  sync: async (name, ...args) => fs[`${name}Sync`](...args),
  callback: (name, ...args) =>
    new Promise((resolve, reject) => fs[name](...args, (error, value) => (error ? reject(error) : resolve(value)))),
  promise: (name, ...args) => fs.promises[name](...args),
};

const kind = (it) => (it.isFile() ? 'file' : it.isDirectory() ? 'folder' : it.isSymbolicLink() ? 'link' : '?');
const entries = (list) => list.map((entry) => `${entry.parentPath}/${entry.name} ${kind(entry)}`).sort();
const rights = (stats) => (stats.mode & 0o777).toString(8);
const sorted = (list) => list.sort();
const code = (error) => error.code;

// A call's name and arguments, then perhaps what to show of its result and of its error.
const calls = [
  [['writeFile', 'a', 'héllo\n']],
  [['appendFile', 'a', Buffer.from('more')]],
  [['appendFile', 'a', '21', 'hex']],
  [['readFile', 'a']],
  [['readFile', 'a', 'utf8']],
  [['readFile', Buffer.from('a'), { encoding: 'base64' }]],
  [['writeFile', 'a', 'x', { flag: 'wx' }]],
  [['writeFile', 'wide', new Uint16Array([0x6261, 0x6463]), { mode: 0o600, flush: true }]],
  [['stat', 'wide'], (stats) => [rights(stats), stats.size, kind(stats)]],
  [['writeFile', 'empty', '']],
  [['readFile', 'empty']],
  [['writeFile', 'lone', '\ufeff\ud800']],
  [['readFile', 'lone']],
  [['readFile', 'lone', 'utf8'], (text) => [...text].map((letter) => letter.codePointAt(0))],
  [['readFile', '/proc/self/status', 'utf8'], (text) => text.startsWith('Name:')],
  [['readFile', 'none']],
  [['readFile', '']],
  [['readFile', 'a/b']],
  [['readFile', '.'], null, code],
  [['readFile', 'a', 'klingon']],
  [['readFile', 'a', { flag: 'z' }]],
  [['readFile', 'a\0b']],
  [['readFile', null]],
  [['readFile', 'a', { signal: AbortSignal.abort('why') }], () => 'done', () => 'done'],
  [['writeFile', 'none/a', '']],
  [['writeFile', 'a', 5], null, code],
  [['writeFile', '/dev/full', 'x']],
  [['access', 'a', fs.constants.R_OK]],
  [['access', 'none']],
  [['access', 'a', 8], null, code],
  [['stat', 'none']],
  [['lstat', 'a/b']],
  [
    ['stat', 'a', { bigint: true }],
    (stats) => [stats.size, typeof stats.mtimeNs, stats.mtime instanceof Date, kind(stats)],
  ],
  [['mkdir', 'd']],
  [['mkdir', 'd']],
  [['mkdir', 'x/y/z']],
  [['mkdir', 'd/e/f', { recursive: true }], (first) => path.resolve(first)],
  [['mkdir', 'd/e/f/', { recursive: true }]],
  [['mkdir', 'a', { recursive: true }]],
  [['mkdir', 'a/b/c', { recursive: true }]],
  [['mkdir', 'private', '700']],
  [['stat', 'private'], rights],
  [['copyFile', 'a', 'd/e/copy']],
  [['copyFile', 'wide', 'd/e/copy']],
  [['readFile', 'd/e/copy', 'latin1']],
  [['stat', 'd/e/copy'], rights],
  [['copyFile', 'a', 'a']],
  [['stat', 'a'], (stats) => stats.size],
  [['copyFile', 'a', 'wide', fs.constants.COPYFILE_EXCL]],
  [['copyFile', 'none', 'b']],
  [['symlink', '../a', 'd/link']],
  [['symlink', 'a', 'd/link']],
  [['symlink', 'nowhere', 'dangling']],
  [['readlink', 'd/link']],
  [['readlink', 'd/link', 'buffer']],
  [['readlink', 'a']],
  [['lstat', 'd/link'], kind],
  [['stat', 'd/link'], kind],
  [['realpath', 'd/link']],
  [['realpath', 'none/deeper']],
  [['realpath', 'dangling']],
  [['link', 'a', 'hard']],
  [['stat', 'hard'], (stats) => stats.nlink],
  [['link', 'a', 'hard']],
  [['readdir', '.']],
  [['readdir', 'd', 'buffer']],
  [['readdir', 'd', { withFileTypes: true }], entries],
  [['readdir', 'd', { recursive: true }], sorted],
  [['readdir', './d/', { recursive: true, withFileTypes: true }], entries],
  [['readdir', 'a']],
  [['readdir', 'none']],
  [['symlink', 'd/e', 'shortcut']],
  [
    ['readdir', '.', { recursive: true, withFileTypes: true }],
    (list) => entries(list).filter((entry) => entry.includes('shortcut')),
  ],
  [['opendir', 'none'], null, code],
  [['cp', 'd', 'tree/copy', { recursive: true, filter: (from) => !from.endsWith('/f') }]],
  [['readdir', 'tree', { recursive: true }], sorted],
  [['readlink', 'tree/copy/link']],
  [['cp', 'a', 'tree/copy/e/copy', { force: false }]],
  [['readFile', 'tree/copy/e/copy', 'utf8']],
  [['cp', 'a', 'wide', { force: false, errorOnExist: true }], null, code],
  [['cp', 'd', 'd2'], null, code],
  [['cp', 'd', 'd/e/inside', { recursive: true }], null, code],
  [['cp', 'a', 'a'], null, code],
  [['cp', 'd', 'a', { recursive: true }], null, code],
  [['cp', 'a', 'd'], null, code],
  [['cp', 'none', 'b'], null, code],
  [['rename', 'hard', 'moved']],
  [['rename', 'hard', 'moved']],
  [['chmod', 'moved', '640']],
  [['stat', 'a'], rights],
  [['chmod', 'none', 0o600]],
  [['chmod', 'a', 'rw']],
  [['chown', 'a', -1, -1]],
  [['utimes', 'a', 1000000.5, new Date(1234567890123)]],
  [['stat', 'a'], (stats) => [stats.atimeMs, stats.mtime]],
  [['lutimes', 'dangling', '5', 6]],
  [['lstat', 'dangling'], (stats) => stats.mtimeMs],
  [['utimes', 'none', 1, 1]],
  [['truncate', 'a', 3]],
  [['readFile', 'a', 'utf8']],
  [['truncate', 'none']],
  [['mkdtemp', 'tmp-'], (name) => /^tmp-\w{6}$/.test(name) && rights(fs.statSync(name))],
  [['mkdtemp', 'none/tmp-'], null, code],
  [['unlink', 'moved']],
  [['unlink', 'moved']],
  [['unlink', 'd']],
  [['rmdir', 'd']],
  [['rmdir', 'private']],
  [['rm', 'none']],
  [['rm', 'none', { force: true }]],
  [['rm', 'd'], null, code],
  [['rm', 'dangling']],
  [['symlink', '../tree', 'd/outside']],
  [['writeFile', Buffer.from([0x64, 0x2f, 0xff]), 'a name that is not UTF-8']],
  [['rm', 'd', { recursive: true }]],
  [['readdir', 'tree']],
  [['access', 'd']],
];

async function main() {
  const before = [];
  for (const [form, call] of Object.entries(forms)) {
    fs.mkdirSync(path.join(root, form));
    process.chdir(path.join(root, form));
    console.log(`-- ${form}, where it differs from the form before`);
    for (const [index, [args, showValue, showError]] of calls.entries()) {
      const outcome = await call(...args).then(
        showValue,
        showError ?? ((error) => [error.name, error.message, { ...error }]),
      );
      const text = inspect(outcome, { breakLength: Infinity, compact: true }).replaceAll(process.cwd(), '$PWD');
      if (text !== before[index]) console.log(args[0], JSON.stringify(args[1]), text);
      before[index] = text;
    }
  }
  console.log(fs.readFileSync(pathToFileURL('empty')), fs.existsSync('a'), fs.existsSync('none'));
  console.log(fs.statSync('none', { throwIfNoEntry: false }));
  console.log(
    Object.entries(fs.constants)
      .filter(([name]) => /^(S_|[FRWX]_OK|COPY|UV_DIRENT)/.test(name))
      .sort()
      .join(' '),
  );
  fs.rmSync(root, { recursive: true });
}
main();
