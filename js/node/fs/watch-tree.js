// A recursive watcher. The kernel watches one folder at a time, so this follows the folders as they come and go.
const { flags, jobs, perform } = require('native:fs');
const { systemError } = require('../../format/errors.js');
const { errno, failed, nameIn } = require('./arguments.js');
const { subscribe } = require('./changes.js');
const { TYPES, typeIn } = require('./stats.js');

/**
 * @typedef {object} Entry
 * @property {number} type
 * @property {Map<string, Entry>} [children] Of a folder.
 * @property {Exclude<ReturnType<typeof subscribe>, number>} [subscription] Of a folder, or of a link's target.
 */

/** @param {string} folder @param {string} name */
const below = (folder, name) => (folder ? `${folder}/${name}` : name);

/** @param {Entry} entry @returns {Generator<Entry>} */
function* entriesOf(entry) {
  yield entry;
  for (const child of entry.children?.values() ?? []) yield* entriesOf(child);
}

/** @param {Entry} entry */
function forget(entry) {
  for (const { subscription } of entriesOf(entry)) subscription?.close();
}

class Tree {
  #root;
  #keepsAlive;
  #client;
  /** @type {Entry} */
  #top = { type: TYPES.Directory };

  /**
   * @param {string} root Absolute.
   * @param {boolean} keepsAlive
   * @param {{ignores(name: string): boolean, tell(type: string, name: string): void, fail(error: Error): void}} client
   */
  constructor(root, keepsAlive, client) {
    this.#root = root;
    this.#keepsAlive = keepsAlive;
    this.#client = client;
    try {
      this.#follow(this.#top, '', []);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** An entry's type now, or 0 if it has gone. @param {string} path Below the root, as all paths here are. */
  #typeAt(path) {
    const stats = perform([jobs.stat, `${this.#root}/${path}`, null, flags.AT_SYMLINK_NOFOLLOW]);
    return failed(stats) ? 0 : typeIn(stats);
  }

  /** Watches before it lists, so that it misses nothing. @param {Entry} entry @param {string} path @param {string[]} found */
  #follow(entry, path, found) {
    const isFolder = entry.type === TYPES.Directory;
    if (!isFolder && entry.type !== TYPES.SymbolicLink) return;
    const whole = `${this.#root}/${path}`;
    const subscription = subscribe(whole, this.#keepsAlive, (_, name) => {
      if (isFolder) this.#notice(entry, path, nameIn(name, 'utf8'));
      else this.#client.tell('rename', path);
    });
    if (typeof subscription === 'number') {
      if (!isFolder || subscription === errno.ENOENT) return;
      throw systemError(subscription, 'watch', whole);
    }
    entry.subscription = subscription;
    if (!isFolder) return;
    entry.children = new Map();
    const items = perform([jobs.list, whole]);
    for (let at = 0; !failed(items) && at < items.length; at += 2) {
      const child = below(path, items[at]);
      if (!this.#client.ignores(child)) this.#add(entry, items[at], child, items[at + 1] || this.#typeAt(child), found);
    }
  }

  /** @param {Entry} folder @param {string} name @param {string} path @param {number} type @param {string[]} found */
  #add(folder, name, path, type, found) {
    const entry = { type };
    folder.children?.set(name, entry);
    found.push(path);
    this.#follow(entry, path, found);
  }

  /** @param {Entry} folder @param {string} folderPath @param {string} name */
  #notice(folder, folderPath, name) {
    if (!name) {
      // The end of any other folder is told by its parent.
      if (folder !== this.#top || this.#typeAt('')) return;
      this.close();
      return this.#client.tell('rename', '');
    }
    const path = below(folderPath, name);
    if (this.#client.ignores(path)) return;
    const known = folder.children?.get(name);
    const type = this.#typeAt(path);
    if (known?.type === type && type !== TYPES.Directory) return this.#client.tell('change', path);
    if (known?.type === type && this.#stillWatches(known, path)) return;
    if (known) forget(known);
    folder.children?.delete(name);
    const found = known && !type ? [path] : [];
    try {
      if (type) this.#add(folder, name, path, type, found);
    } catch (error) {
      this.#client.fail(/** @type {Error} */ (error));
    }
    for (const each of found) this.#client.tell('rename', each);
  }

  /** Another folder may have taken its name. @param {Entry} entry @param {string} path */
  #stillWatches(entry, path) {
    const probe = subscribe(`${this.#root}/${path}`, false, () => {});
    if (typeof probe === 'number') return false;
    probe.close();
    return probe.number === entry.subscription?.number;
  }

  /** @param {boolean} keepsAlive */
  ref(keepsAlive) {
    this.#keepsAlive = keepsAlive;
    for (const { subscription } of entriesOf(this.#top)) subscription?.ref(keepsAlive);
  }

  close() {
    forget(this.#top);
  }
}

module.exports = { Tree };
