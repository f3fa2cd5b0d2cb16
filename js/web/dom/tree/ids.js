// The page's elements by id, and by name for those that the window knows so.
const { page, attribute, findAttribute, findElement, HTML } = require('./records.js');

/** @typedef {import('./records.js').Rec} Rec */

const KNOWN_BY_NAME = /^(?:embed|form|img|object)$/;

class Index {
  /** An element, or how many share the value and, if it is known, the first. @type {Map<string, Rec | {count: number, leader: Rec | null}>} */
  #entries = new Map();
  #key;
  #applies;

  /** @param {string} key @param {(element: Rec) => boolean} applies */
  constructor(key, applies) {
    this.#key = key;
    this.#applies = applies;
  }

  /** @param {Rec} element @param {string | null} value */
  add(element, value) {
    if (!value || !this.#applies(element)) return;
    const entry = this.#entries.get(value);
    this.#entries.set(value, entry ? { count: ('count' in entry ? entry.count : 1) + 1, leader: null } : element);
  }

  /** @param {Rec} element @param {string | null} value */
  remove(element, value) {
    const entry = value && this.#applies(element) && this.#entries.get(value);
    if (!entry) return;
    if ('count' in entry && --entry.count) entry.leader = null;
    else this.#entries.delete(value);
  }

  /** The first in tree order. @param {string} value */
  find(value) {
    const entry = this.#entries.get(value);
    if (!entry || !('count' in entry)) return entry ?? null;
    return (entry.leader ??= findElement(page, (each) => attribute(each, this.#key) === value && this.#applies(each)));
  }
}

const ids = new Index('id', () => true);
const names = new Index('name', (element) => element.ns === HTML && KNOWN_BY_NAME.test(element.name));

/** @param {Rec} element With attributes. @param {'add' | 'remove'} step */
function index(element, step) {
  const attrs = /** @type {import('./records.js').Attribute[]} */ (element.attrs);
  for (let i = 0; i < attrs.length; i++) {
    const { name, value } = attrs[i];
    if (name === 'id') ids[step](element, value);
    else if (name === 'name') names[step](element, value);
  }
}

/** @param {Rec} root @param {string} id */
const findById = (root, id) =>
  root === page ? ids.find(id) : findElement(root, (element) => id && findAttribute(element, 'id')?.value === id);

module.exports = { ids, names, index, findById };
