// Windows paths, for libraries that handle them on any system: a drive or share, then a POSIX path with other slashes.
const { validateString } = require('../../../format/validate.js');
const posix = require('../path.js');

const DEVICE = /^(?:[a-z]:|[\\/]{2}[.?](?=[\\/][^\\/])|[\\/]{2}[^\\/]+[\\/]+[^\\/]+)?/i;

const forward = (/** @type {string} */ text) => text.replaceAll('\\', '/');
const backward = (/** @type {string} */ text) => text.replaceAll('/', '\\');

/** @param {string} text @param {string} [name] */
function split(text, name = 'path') {
  validateString(text, name);
  const device = DEVICE.exec(text)?.[0] ?? '';
  const rest = forward(text.slice(device.length));
  const shared = /^[\\/]/.test(device);
  return {
    /** As written, and as it should be. */
    given: device,
    device: shared ? `\\${device.replace(/[\\/]+/g, '\\')}` : device,
    rest: shared ? rest || '/' : rest,
  };
}

/** @param {string} text */
function normalize(text) {
  const { device, rest } = split(text);
  const body = backward(posix.normalize(rest));
  // A relative path must not come to look like a drive.
  const ambiguous = !device && body[0] !== '\\' && (/^[a-z]:/i.test(body) || /:(?:\/|$)/.test(rest));
  return ambiguous ? `.\\${body}` : device + body;
}

/** @param {string[]} paths */
function resolve(...paths) {
  let device = '';
  let whole = '';
  for (let i = paths.length - 1; i >= 0 && !(device && whole[0] === '/'); i--) {
    const part = split(paths[i], `paths[${i}]`);
    if (device && part.device && device.toLowerCase() !== part.device.toLowerCase()) continue;
    device ||= part.device;
    if (whole[0] !== '/' && part.rest) whole = `${part.rest}/${whole}`;
  }
  return device + backward(posix.resolve(whole));
}

/** @param {string[]} paths */
function join(...paths) {
  for (const text of paths) validateString(text, 'path');
  const parts = paths.filter(Boolean);
  const whole = parts.join('\\');
  // Joining must not make a share of what was none.
  return normalize(/^[\\/]{2}[^\\/]/.test(parts[0]) ? whole : whole.replace(/^[\\/]+/, '\\'));
}

/** @param {string} from @param {string} to */
function relative(from, to) {
  validateString(from, 'from');
  validateString(to, 'to');
  const [start, goal] = [from, to].map((text) => resolve(text).split('\\').filter(Boolean));
  let shared = 0;
  while (shared < start.length && start[shared].toLowerCase() === goal[shared]?.toLowerCase()) shared++;
  if (shared === 0 && start.length && goal.length) return resolve(to);
  return [...start.slice(shared).fill('..'), ...goal.slice(shared)].join('\\');
}

/** @param {string} text */
function parse(text) {
  const { given, rest } = split(text);
  const { root, dir, ...file } = posix.parse(rest);
  return { root: text.slice(0, given.length + root.length), dir: text.slice(0, given.length + dir.length), ...file };
}

/** @param {string} text */
function withoutDrive(text) {
  validateString(text, 'path');
  return forward(text.replace(/^[a-z]:/i, ''));
}

/** @param {string} text */
function toNamespacedPath(text) {
  if (typeof text !== 'string' || !text) return text;
  return resolve(text)
    .replace(/^\\\\(?![?.])/, '\\\\?\\UNC\\')
    .replace(/^(?=[a-z]:\\)/i, '\\\\?\\');
}

/** @type {Record<string, any>} */
const win32 = {
  resolve,
  normalize,
  isAbsolute: (/** @type {string} */ text) => split(text).rest[0] === '/',
  join,
  relative,
  toNamespacedPath,
  dirname: (/** @type {string} */ text) => parse(text).dir || '.',
  basename: (/** @type {string} */ text, /** @type {string} */ suffix) => posix.basename(withoutDrive(text), suffix),
  extname: (/** @type {string} */ text) => posix.extname(withoutDrive(text)),
  /** @param {Partial<ReturnType<typeof parse>>} parts */
  format(parts) {
    const whole = posix.format(parts);
    const { dir, root } = parts;
    return dir && dir !== root ? `${dir}\\${whole.slice(`${dir}`.length + 1)}` : whole;
  },
  parse,
  /** @param {string} text @param {string} pattern */
  matchesGlob(text, pattern) {
    validateString(pattern, 'pattern');
    return posix.matchesGlob(forward(normalize(text)), forward(pattern));
  },
  sep: '\\',
  delimiter: ';',
  posix,
};

module.exports = win32.win32 = win32;
