// Checked headers, without the Headers class.
const { isPlainValue, isToken } = require('native:fetch');

/** @param {unknown} value */
function byteString(value) {
  const text = `${value}`;
  const at = text.search(/[\u0100-\uffff]/);
  if (at < 0) return text;
  throw new TypeError(
    `Cannot convert argument to a ByteString because the character at index ${at} ` +
      `has a value of ${text.charCodeAt(at)} which is greater than 255.`,
  );
}

/** @param {unknown} given @param {string} caller */
function checkName(given, caller) {
  const name = `${given}`;
  if (isToken(name)) return name;
  throw new TypeError(`Headers.${caller}: "${byteString(name)}" is an invalid header name.`);
}

/** Returns it trimmed. @param {unknown} given @param {string} caller */
function checkValue(given, caller) {
  const text = `${given}`;
  if (isPlainValue(text)) return text;
  const value = byteString(text).replace(/^[\t\n\r ]+|(?<![\t\n\r ])[\t\n\r ]+$/g, '');
  if (!/[\0\n\r]/.test(value)) return value;
  throw new TypeError(`Headers.${caller}: "${value}" is an invalid header value.`);
}

class HeaderList {
  /** By lower-case name: its first spelling, then its values. @type {Map<string, string[]>} */
  fields = new Map();
  /** @type {[string, string][] | undefined} */
  #sorted;

  /** @param {string[]} [raw] Name, value, name, value... */
  constructor(raw) {
    for (let i = 0; raw && i < raw.length; i += 2) this.append(raw[i], raw[i + 1]);
  }

  /** Checks and adds what a script gave as headers. @param {any} init */
  fill(init) {
    if (Object(init) !== init) {
      throw new TypeError(
        'Headers constructor: Argument 1 could not be converted to one of: ' +
          'sequence<sequence<ByteString>>, record<ByteString, ByteString>.',
      );
    }
    if (init[Symbol.iterator] == null) {
      for (const name of Object.keys(init)) this.append(checkName(name, 'append'), checkValue(init[name], 'append'));
      return this;
    }
    const other = init[Symbol.toStringTag] === 'Headers' && require('./headers.js').listOf(init);
    for (const entry of other ? other.pairs() : init) {
      if (Object(entry) !== entry) throw new TypeError('Headers constructor: each entry must be a name/value pair.');
      const pair = [...entry];
      if (pair.length !== 2) {
        throw new TypeError(`Headers constructor: expected name/value pair to be length 2, found ${pair.length}.`);
      }
      this.append(checkName(pair[0], 'append'), checkValue(pair[1], 'append'));
    }
    return this;
  }

  /** @param {string} name @param {string} value */
  append(name, value) {
    const key = name.toLowerCase();
    const field = this.fields.get(key);
    if (field) field.push(value);
    else this.fields.set(key, [name, value]);
    this.#sorted = undefined;
  }

  /** @param {string} name @param {string} value */
  set(name, value) {
    this.fields.set(name.toLowerCase(), [name, value]);
    this.#sorted = undefined;
  }

  /** Sets it unless it is there. @param {string} key In lower case, as for those below. @param {string} [value] */
  suggest(key, value) {
    if (value && !this.fields.has(key)) this.set(key, value);
  }

  /** @param {string} key */
  delete(key) {
    this.fields.delete(key);
    this.#sorted = undefined;
  }

  /** @param {string} key */
  get(key) {
    const field = this.fields.get(key);
    if (!field) return null;
    return field.length === 2 ? field[1] : field.slice(1).join(key === 'cookie' ? '; ' : ', ');
  }

  /** Name, value, name, value..., with each name's values joined but for Set-Cookie's. */
  raw() {
    /** @type {string[]} */
    const raw = [];
    this.fields.forEach((field, key) => {
      if (key !== 'set-cookie') raw.push(field[0], /** @type {string} */ (this.get(key)));
      else for (let i = 1; i < field.length; i++) raw.push(field[0], field[i]);
    });
    return raw;
  }

  /** @returns {[string, string][]} */
  pairs() {
    const raw = this.raw();
    return Array.from({ length: raw.length / 2 }, (_, i) => [raw[2 * i], raw[2 * i + 1]]);
  }

  /** As a script iterates them. */
  get sorted() {
    return (this.#sorted ??= this.pairs()
      .map(([name, value]) => /** @type {[string, string]} */ ([name.toLowerCase(), value]))
      .sort(([a], [b]) => (a < b ? -1 : a > b ? 1 : 0)));
  }

  clone() {
    return new HeaderList(this.raw());
  }
}

module.exports = { HeaderList, byteString, checkName, checkValue };
