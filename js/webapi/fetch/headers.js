// The Headers class.
const { showAs } = require('../events/show.js');
const { defineInterface, needArguments } = require('../interface.js');
const { HeaderList, checkName, checkValue } = require('./header-list.js');
const { definePairIteration } = require('./pairs.js');

/** @type {(value: object) => HeaderList | undefined} */
let listOf;
/** @typedef {import('./response.js').Head} Head */

/** @type {(list: HeaderList) => Headers} */
let headersOver;
/** They cannot be changed. @type {(head: Head) => Headers} */
let headersOf;

class Headers {
  /** @type {HeaderList | undefined} */
  #own;
  /** Looking one up here saves making the list. @type {Head | undefined} */
  #head;

  static {
    listOf = (value) => (#own in value ? value.#list : undefined);
    headersOver = (list) => {
      const headers = new Headers();
      headers.#own = list;
      return headers;
    };
    headersOf = (head) => {
      const headers = new Headers();
      headers.#head = head;
      return headers;
    };
    definePairIteration(this, (headers) => headers.#list.sorted);
    showAs(this, (headers) => {
      const list = headers.#list;
      return Object.fromEntries([...list.fields].map(([key, [name]]) => [name, list.get(key)]));
    });
  }

  /** @param {unknown} [init] */
  constructor(init = undefined) {
    if (init !== undefined) this.#list.fill(init);
  }

  get #list() {
    return (this.#own ??= new HeaderList(this.#head?.rawHeaders));
  }

  get #changeable() {
    if (this.#head) throw new TypeError('immutable');
    return this.#list;
  }

  /** @param {unknown} name @param {unknown} value */
  append(name, value) {
    needArguments(arguments.length, 2, 'Headers.append');
    this.#changeable.append(checkName(name, 'append'), checkValue(value, 'append'));
  }

  /** @param {unknown} name */
  delete(name) {
    needArguments(arguments.length, 1, 'Headers.delete');
    this.#changeable.delete(checkName(name, 'delete').toLowerCase());
  }

  /** @param {unknown} name */
  get(name) {
    needArguments(arguments.length, 1, 'Headers.get');
    const checked = checkName(name, 'get');
    const value = this.#head?.header?.(checked);
    return value === undefined ? this.#list.get(checked.toLowerCase()) : value;
  }

  /** @param {unknown} name */
  has(name) {
    needArguments(arguments.length, 1, 'Headers.has');
    return this.#list.fields.has(checkName(name, 'has').toLowerCase());
  }

  /** @param {unknown} name @param {unknown} value */
  set(name, value) {
    needArguments(arguments.length, 2, 'Headers.set');
    this.#changeable.set(checkName(name, 'set'), checkValue(value, 'set'));
  }

  getSetCookie() {
    return this.#list.fields.get('set-cookie')?.slice(1) ?? [];
  }
}

defineInterface(Headers);

module.exports = { Headers, headersOf, headersOver, listOf };
