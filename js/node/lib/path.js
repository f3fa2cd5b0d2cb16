// POSIX paths.
const { stepsOf } = require('native:path');

/** @param {unknown} value @param {string} [name] */
function check(value, name = 'path') {
  if (typeof value !== 'string') throw require('../../format/errors.js').invalidArgType(name, 'string', value);
}

/** The length of a path without its final slashes. @param {string} text @param {number} [end] */
function trimmed(text, end = text.length) {
  while (end > 0 && text[end - 1] === '/') end--;
  return end;
}

/** @param {string} text */
function lastPart(text) {
  const end = trimmed(text);
  return end ? text.slice(text.lastIndexOf('/', end - 1) + 1, end) : '';
}

/** @param {string[]} paths */
function resolve(...paths) {
  let whole = '';
  for (let i = paths.length - 1; i >= 0 && whole[0] !== '/'; i--) {
    if (typeof paths[i] !== 'string') check(paths[i], `paths[${i}]`);
    if (paths[i]) whole = `${paths[i]}/${whole}`;
  }
  if (whole[0] !== '/') whole = `${require('./process.js').cwd()}/${whole}`;
  return (whole[0] === '/' ? '/' : '') + stepsOf(whole) || '.';
}

/** @param {string} text */
function normalize(text) {
  check(text);
  const root = text[0] === '/' ? '/' : '';
  const body = stepsOf(text);
  return root && !body ? root : root + (body || '.') + (text.endsWith('/') ? '/' : '');
}

/** @param {string} text */
function isAbsolute(text) {
  check(text);
  return text[0] === '/';
}

/** @param {string[]} paths */
function join(...paths) {
  let whole = '';
  for (let i = 0; i < paths.length; i++) {
    check(paths[i]);
    if (paths[i]) whole = whole ? whole + '/' + paths[i] : paths[i];
  }
  return normalize(whole);
}

/** @param {string} from @param {string} to */
function relative(from, to) {
  check(from, 'from');
  check(to, 'to');
  const [start, goal] = [from, to].map((text) => resolve(text).split('/').filter(Boolean));
  let shared = 0;
  while (shared < start.length && start[shared] === goal[shared]) shared++;
  return [...start.slice(shared).fill('..'), ...goal.slice(shared)].join('/');
}

/** @param {string} text */
function dirname(text) {
  check(text);
  const slash = text.lastIndexOf('/', trimmed(text) - 1);
  if (slash < 0) return '.';
  return text[0] === '/' && slash < 2 ? text.slice(0, slash + 1) : text.slice(0, slash);
}

/** @param {string} text @param {string} [suffix] */
function basename(text, suffix = '') {
  check(suffix, 'suffix');
  check(text);
  if (suffix === text) return '';
  const base = lastPart(text);
  return suffix && base !== suffix && base.endsWith(suffix) ? base.slice(0, -suffix.length) : base;
}

/** @param {string} text */
function extname(text) {
  check(text);
  const base = lastPart(text);
  const dot = base.lastIndexOf('.');
  return dot > 0 && base !== '..' ? base.slice(dot) : '';
}

/** @param {string} text */
function parse(text) {
  const ext = extname(text);
  const base = lastPart(text);
  const root = text[0] === '/' ? '/' : '';
  const slash = trimmed(text) - base.length - 1;
  return {
    root,
    dir: slash > 0 ? text.slice(0, slash) : root,
    base,
    ext,
    name: base.slice(0, base.length - ext.length),
  };
}

/** @param {Partial<ReturnType<typeof parse>>} parts */
function format(parts) {
  require('../../format/validate.js').validateObject(parts, 'pathObject');
  const { root, name, ext } = parts;
  const dir = parts.dir || root;
  const base = parts.base || `${name || ''}${ext && ext[0] !== '.' ? '.' : ''}${ext || ''}`;
  return dir ? `${dir}${dir === root ? '' : '/'}${base}` : base;
}

/** @param {string} text */
const toNamespacedPath = (text) => text;

/** @param {string} text @param {string} pattern @returns {boolean} */
function matchesGlob(text, pattern) {
  check(text);
  check(pattern, 'pattern');
  return require('../path/glob.js').matches(normalize(text), pattern);
}

const path = {
  resolve,
  normalize,
  isAbsolute,
  join,
  relative,
  toNamespacedPath,
  dirname,
  basename,
  extname,
  format,
  parse,
  matchesGlob,
  sep: '/',
  delimiter: ':',
  /** @returns {any} */
  get win32() {
    return require('./path/win32.js');
  },
  /** @type {any} */
  posix: null,
};

module.exports = path.posix = path;
