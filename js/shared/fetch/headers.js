// The Headers class.
const { defineInterface, INTERNAL, needArguments } = require('../interface.js');
const { showFields } = require('../streams/show.js');
const { HeaderList, checkName, checkValue } = require('./header-list.js');
const { definePairIteration } = require('./pairs.js');

/** @type {(value: object) => HeaderList | undefined} */
let listOf;
/** @type {(list: HeaderList, immutable: boolean) => Headers} */
let headersOver;

class Headers {
  /** @type {HeaderList} */
  #list;
  #immutable = false;

  static {
    listOf = (value) => (#list in value ? value.#list : undefined);
    headersOver = (list, immutable) => {
      const headers = new Headers(INTERNAL);
      headers.#list = list;
      headers.#immutable = immutable;
      return headers;
    };
    definePairIteration(this, (headers) => headers.#list.sorted);
    showFields(this, (headers) => {
      const list = headers.#list;
      return Object.fromEntries([...list.fields].map(([key, [name]]) => [name, list.get(key)]));
    });
  }

  /** @param {unknown} [init] */
  constructor(init = undefined) {
    this.#list = new HeaderList();
    if (init !== undefined && init !== INTERNAL) this.#list.fill(init);
  }

  get #changeable() {
    if (this.#immutable) throw new TypeError('immutable');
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
    return this.#list.get(checkName(name, 'get').toLowerCase());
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

module.exports = { Headers, headersOver, listOf };
