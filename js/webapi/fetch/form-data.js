// The FormData class.
const { File, isBlob } = require('../blob/blob.js');
const { showAs } = require('../events/show.js');
const { defineInterface, needArguments } = require('../interface.js');
const { platform } = require('./platform.js');
const { definePairIteration } = require('./pairs.js');

/** @typedef {[string, string | InstanceType<typeof File>]} Entry */

/** @param {unknown} value */
const textOf = (value) => `${value}`.toWellFormed();

/** @param {string} caller @param {ArrayLike<any>} args @returns {Entry} */
function entryFrom(caller, args) {
  needArguments(args.length, 2, `FormData.${caller}`);
  const [name, value, filename] = Array.from(args);
  if (!isBlob(value)) {
    if (args.length < 3) return [textOf(name), textOf(value)];
    throw new TypeError(`FormData.${caller}: Expected value ("${value}") to be an instance of Blob.`);
  }
  const file = value instanceof File ? value : undefined;
  if (file && filename === undefined) return [textOf(name), file];
  const options = { type: value.type, lastModified: file?.lastModified };
  return [textOf(name), new File([value], filename === undefined ? 'blob' : filename, options)];
}

/** @type {(value: object) => Entry[] | undefined} */
let entriesOf;

class FormData {
  /** @type {Entry[]} */
  #entries = [];

  static {
    entriesOf = (value) => (#entries in value ? value.#entries : undefined);
    definePairIteration(this, (form) => form.#entries);
    showAs(this, (form) => {
      const groups = [...Map.groupBy(form.#entries, ([name]) => name)];
      return Object.fromEntries(groups.map(([name, all]) => [name, all[1] ? all.map((each) => each[1]) : all[0][1]]));
    });
  }

  /** @param {unknown} [form] @param {unknown} [submitter] */
  constructor(form = undefined, submitter = undefined) {
    if (form !== undefined) this.#entries = platform.formEntries(form, submitter);
  }

  /** @param {unknown} _name @param {unknown} _value @param {unknown} [_filename] */
  append(_name, _value, _filename = undefined) {
    this.#entries.push(entryFrom('append', arguments));
  }

  /** @param {string} caller @param {IArguments} args */
  #named(caller, args) {
    needArguments(args.length, 1, `FormData.${caller}`);
    const name = textOf(args[0]);
    return (/** @type {Entry} */ entry) => entry[0] === name;
  }

  /** @param {unknown} _name */
  delete(_name) {
    const matches = this.#named('delete', arguments);
    this.#entries = this.#entries.filter((entry) => !matches(entry));
  }

  /** @param {unknown} _name */
  get(_name) {
    return this.#entries.find(this.#named('get', arguments))?.[1] ?? null;
  }

  /** @param {unknown} _name */
  getAll(_name) {
    return this.#entries.filter(this.#named('getAll', arguments)).map(([, value]) => value);
  }

  /** @param {unknown} _name */
  has(_name) {
    return this.#entries.some(this.#named('has', arguments));
  }

  /** @param {unknown} _name @param {unknown} _value @param {unknown} [_filename] */
  set(_name, _value, _filename = undefined) {
    const entry = entryFrom('set', arguments);
    const first = this.#entries.findIndex(([name]) => name === entry[0]);
    if (first >= 0) this.#entries = this.#entries.filter(([name]) => name !== entry[0]);
    this.#entries.splice(first < 0 ? this.#entries.length : first, 0, entry);
  }
}

defineInterface(FormData);

module.exports = { FormData, entriesOf };
