// fs.glob. It walks the folders once for all its patterns, and lists only those that a wildcard needs.
const { jobs } = require('native:fs');
const { invalidArgType } = require('../../format/errors.js');
const validate = require('../../format/validate.js');
const paths = require('../lib/path.js');
const { ANY_DEPTH, compile, fits, matcher } = require('../path/glob.js');
const { failed, pathOf } = require('./arguments.js');
const { later } = require('./calls.js');
const { list, typeAt } = require('./folders.js');
const { Dirent, TYPES } = require('./stats.js');

/** @typedef {import('./arguments.js').Plan} Plan */
/** What is left of a pattern. @typedef {{part: import('../path/glob.js').Part, next: Rest | undefined}} Rest */
/**
 * A path to visit, and what may follow it. `parent` is for telling a link that leads in a circle.
 * @typedef {{path: string, type?: number, depth: number, rests: Set<Rest>, parent?: Place, identity?: string}} Place
 */

/** @param {unknown} value @param {string} name @returns {string[]} */
function stringsOf(value, name) {
  if (!Array.isArray(value)) return (validate.validateString(value, name), [/** @type {string} */ (value)]);
  value.forEach((item, at) => validate.validateString(item, `${name}[${at}]`));
  return value;
}

/** @param {string} folder @param {string} name */
function join(folder, name) {
  if (name === '..') return paths.join(folder, name);
  return folder === '.' ? name : folder === '/' ? `/${name}` : `${folder}/${name}`;
}

class Search {
  /** The last is the next. @type {Place[]} */
  places = [];
  /** @type {(string | Dirent)[]} */
  found = [];
  /** @type {Set<string>} */
  #reported = new Set();
  #cwd;
  #follows;
  #maxDepth;
  #withFileTypes;
  /** @type {((entry: string | Dirent) => unknown) | undefined} */
  #excludeCallback;
  /** @type {((path: string) => boolean)[]} */
  #excludePatterns = [];

  /** @param {unknown} patterns @param {any} options */
  constructor(patterns, options = {}) {
    validate.validateObject(options, 'options');
    const { cwd, exclude, followSymlinks = false, maxDepth = Infinity, withFileTypes } = options;
    validate.validateBoolean(followSymlinks, 'options.followSymlinks');
    if (maxDepth !== Infinity) validate.validateInteger(maxDepth, 'options.maxDepth', 0);
    this.#cwd = `${pathOf(cwd ?? '.', 'options.cwd')}`;
    this.#follows = followSymlinks;
    this.#maxDepth = maxDepth;
    this.#withFileTypes = withFileTypes;
    if (typeof exclude === 'function') this.#excludeCallback = exclude;
    else if (Array.isArray(exclude)) {
      // The folder's own name is no pattern.
      const root = paths.resolve(this.#cwd).replace(/[*?({[]/g, '[$&]');
      this.#excludePatterns = stringsOf(exclude, 'options.exclude').map((text) => matcher(paths.resolve(root, text)));
    } else if (exclude != null) throw invalidArgType('options.exclude', ['string[]', 'function'], exclude);

    /** @type {Map<string, Place>} */
    const starts = new Map();
    for (const parts of stringsOf(patterns, 'patterns').flatMap(compile)) {
      let path = '.';
      let from = 0;
      for (let part; typeof (part = parts[from]) === 'string' && from < parts.length - 1; from++) {
        if (parts[0] !== '' && part !== '.' && part !== '..') break;
        path = from === 0 && !part ? '/' : paths.join(path, part);
      }
      /** @type {Rest | undefined} */
      let rest;
      for (let at = parts.length - 1; at >= from; at--) rest = { part: parts[at], next: rest };
      if (!rest || (parts.length === 1 && (rest.part === '' || rest.part === '.'))) continue;
      if (!starts.has(path)) starts.set(path, { path, depth: 0, rests: new Set() });
      starts.get(path)?.rests.add(rest);
    }
    this.places.push(...starts.values());
  }

  /** @param {string} path */
  #where(path) {
    return path[0] === '/' || this.#cwd === '.' ? path : `${this.#cwd}/${path}`;
  }

  /** @param {string} path @param {number} type */
  #entry(path, type) {
    const whole = paths.normalize(this.#where(path));
    return new Dirent(paths.basename(whole), type, paths.dirname(whole));
  }

  /** `a/**` leaves out the folder `a` too. @param {string} path @param {number} type */
  #matchesExclusion(path, type) {
    if (!this.#excludePatterns.length) return false;
    const whole = paths.resolve(this.#where(path)) + (type === TYPES.Directory ? '/' : '');
    return this.#excludePatterns.some((matches) => matches(whole));
  }

  /** @param {string} shown @param {string} path @param {number} type */
  #isRefused(shown, path, type) {
    const exclude = this.#excludeCallback;
    return exclude && exclude(this.#withFileTypes ? this.#entry(path, type) : shown);
  }

  /** @param {string} path @param {number} type */
  #report(path, type) {
    if (this.#reported.has(path) || this.#matchesExclusion(path, type)) return;
    this.#reported.add(path);
    this.found.push(this.#withFileTypes ? this.#entry(path, type) : path);
  }

  /** Whether a link leads to a folder that the walk is not inside already. @param {Place} place @param {string} path @returns {Plan} */
  *#leadsOn(place, path) {
    const target = yield [jobs.stat, this.#where(path), null, 0];
    if (failed(target) || target.mode >> 12 !== TYPES.Directory) return false;
    for (let above = /** @type {Place | undefined} */ (place); above; above = above.parent) {
      if (!above.identity) {
        const { dev, ino } = yield [jobs.stat, this.#where(above.path), null, 0];
        above.identity = `${dev} ${ino}`;
      }
      if (above.identity === `${target.dev} ${target.ino}`) return false;
    }
    return true;
  }

  /** Takes the next place. @returns {Plan} */
  *visit() {
    const place = /** @type {Place} */ (this.places.pop());
    const { path, rests } = place;
    const type = place.type ?? (yield* typeAt(this.#where(path)));
    if (failed(type)) return;
    const isFolder = (type === TYPES.SymbolicLink ? yield* typeAt(this.#where(path), 0) : type) === TYPES.Directory;

    /** @type {Map<string, Place>} */
    const next = new Map();
    /** @param {string} name @param {number | undefined} itsType @param {Rest} rest */
    const plan = (name, itsType, rest) => {
      const depth = place.depth + (name === '..' ? -1 : 1);
      if (!next.has(name))
        next.set(name, { path: join(path, name), type: itsType, depth, rests: new Set(), parent: place });
      next.get(name)?.rests.add(rest);
    };

    const goesOn = isFolder && place.depth < this.#maxDepth;
    /** @type {Rest[]} */
    const wild = [];
    for (const rest of rests) {
      const { part } = rest;
      if (part === ANY_DEPTH && rest.next) rests.add(rest.next);
      else if (part === ANY_DEPTH || (part === '' && isFolder)) this.#report(path, type);
      if (!goesOn || !part) continue;
      if (typeof part !== 'string') wild.push(rest);
      else if (rest.next) plan(part, undefined, rest.next);
      else {
        const found = yield* typeAt(this.#where(join(path, part)));
        if (!failed(found)) this.#report(join(path, part), found);
      }
    }

    const items = wild.length ? yield* list(this.#where(path), undefined) : [];
    for (let at = 0; !failed(items) && at < items.length; at += 2) {
      const name = items[at];
      const itsType = items[at + 1];
      const child = join(path, name);
      const isLink = itsType === TYPES.SymbolicLink;
      const enters = itsType === TYPES.Directory || (isLink && this.#follows && (yield* this.#leadsOn(place, child)));
      if (wild.some(isAnyDepth) && name[0] !== '.' && this.#isRefused(name, child, itsType)) continue;
      for (const rest of wild) {
        if (rest.part !== ANY_DEPTH) {
          if (!fits(rest.part, name)) continue;
          if (!rest.next) this.#report(child, itsType);
          else if (enters) plan(name, itsType, rest.next);
        } else if (name[0] === '.') continue;
        else if (enters) plan(name, itsType, rest);
        else if (!rest.next) this.#report(child, itsType);
        else if (isLink && this.#follows) plan(name, itsType, rest.next);
      }
    }

    for (const child of next.values()) {
      const itsType = child.type ?? TYPES.Directory;
      if (!this.#matchesExclusion(child.path, itsType) && !this.#isRefused(child.path, child.path, itsType))
        this.places.push(child);
    }
  }
}

/** @param {Rest} rest */
const isAnyDepth = (rest) => rest.part === ANY_DEPTH;

/** @type {import('./arguments.js').Calls} */
const calls = {
  *glob(patterns, options) {
    const search = new Search(patterns, options);
    while (search.places.length) yield* search.visit();
    return search.found;
  },
};

/** @param {unknown} patterns @param {unknown} [options] */
async function* globAsIterator(patterns, options) {
  const search = new Search(patterns, options);
  while (search.places.length) {
    await later(search.visit());
    yield* search.found.splice(0);
  }
}

module.exports = { calls, globAsIterator };
