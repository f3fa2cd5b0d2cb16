// Walks a value for util.inspect. shapes.js says how each kind of object looks.
const print = require('native:print');
const { proxyParts } = require('native:reflect');
const { brandOf } = require('./brands.js');
const { inspect } = require('./inspect.js');
const { shapeOf } = require('./shapes.js');
const { CUSTOM } = require('./show.js');
const { numberText, readSafely, remainder, title } = require('./text.js');

/** @typedef {import('./shapes.js').Shape} Shape */

const { getOwnPropertyDescriptor, getPrototypeOf, hasOwn } = Object;
const { propertyIsEnumerable } = Object.prototype;

/** Past this much text, objects print as their names alone. */
const BUDGET = 2 ** 27;
const LONG = 1024;

/** @param {string} text */
const stylizeNoColor = (text) => text;

/** @param {unknown} value @param {any} constructor */
function isInstance(value, constructor) {
  try {
    return value instanceof constructor;
  } catch {
    return false;
  }
}

class Printer {
  /** The objects that contain the one being printed. @type {Set<object>} */
  path = new Set();
  /** The number of each object that contains itself. @type {Map<object, number>} */
  cycles = new Map();
  indent = 0;
  /** The level of the object that was entered last. */
  lastLevel = 0;
  /** How much text each indentation has had. @type {number[]} */
  spent = [];

  /** @param {Record<string, any>} options All of them. */
  constructor(options) {
    this.options = options;
    this.depth = options.depth ?? Infinity;
    this.mostItems = options.maxArrayLength === null ? Infinity : Math.max(0, options.maxArrayLength);
    /** @type {(text: string, kind: string) => string} */
    this.style = options.colors ? require('./colors.js').stylizeWithColor : (options.stylize ?? stylizeNoColor);
  }

  /** @param {string} text */
  special(text) {
    return this.style(text, 'special');
  }

  /** Moves the later lines of some text to the current indentation. @param {string} text */
  indented(text) {
    return this.indent ? text.replaceAll('\n', `\n${' '.repeat(this.indent)}`) : text;
  }

  /** @param {any} value @param {(text: string, kind: string) => string} [style] */
  primitive(value, style = this.style) {
    const type = typeof value;
    if (type === 'number' || type === 'bigint') return style(numberText(value, this.options.numericSeparator), type);
    if (type !== 'string') return style(String(value), value === null ? 'null' : type);

    const { maxStringLength, breakLength, compact } = this.options;
    const excess = value.length - (maxStringLength ?? Infinity);
    /** @type {string} */
    const text = excess > 0 ? value.slice(0, maxStringLength) : value;
    const split = compact !== true && text.length > 16 && text.length > breakLength - this.indent - 4;
    const quoted = split
      ? this.indented(
          (text.match(/[^\n]*\n|[^\n]+/g) ?? []).map((line) => style(print.quote(line), type)).join(' +\n  '),
        )
      : style(print.quote(text), type);
    return excess > 0 ? quoted + remainder(excess, 'character') : quoted;
  }

  /** @param {any} value @param {number} level @returns {string} */
  value(value, level) {
    if (typeof value === 'object' ? value === null : typeof value !== 'function') return this.primitive(value);
    let target = value;
    let brand = brandOf(value);
    let proxies = 0;
    for (; brand === 'Proxy'; brand = brandOf(target), proxies++) {
      const parts = proxyParts(target);
      if (parts[0] === null) return this.#wrapped(this.special('<Revoked Proxy>'), proxies);
      if (this.options.showProxy) return this.#proxy(parts, level);
      target = parts[0];
    }
    const custom = this.options.customInspect ? this.#custom(target, value, level) : undefined;
    if (custom !== undefined) return custom;
    if (!this.path.has(target)) return this.#wrapped(this.#object(target, value, brand, level), proxies);
    if (!this.cycles.has(target)) this.cycles.set(target, this.cycles.size + 1);
    return this.special(`[Circular *${this.cycles.get(target)}]`);
  }

  /** A value one step further in. @param {unknown} value @param {number} level @param {number} [step] */
  inner(value, level, step = 2) {
    this.indent += step;
    const text = this.value(value, level + 1);
    this.indent -= step;
    return text;
  }

  /** An entry of a Map, as its iterator gives it. @param {unknown[]} parts @param {number} level */
  pair(parts, level) {
    this.indent += 2;
    const entries = parts.map((part) => this.value(part, level + 1));
    const text = this.#join(entries, { open: '[', close: ']', keys: [] }, '', level + 1);
    this.indent -= 2;
    return text;
  }

  /** @param {string} text @param {number} proxies */
  #wrapped(text, proxies) {
    return proxies ? this.special('Proxy(').repeat(proxies) + text + this.special(')').repeat(proxies) : text;
  }

  /** @param {unknown[]} parts @param {number} level */
  #proxy(parts, level) {
    if (level > this.depth) return this.special('Proxy [Array]');
    const entries = parts.map((part) => this.inner(part, level));
    return this.#join(entries, { open: 'Proxy [', close: ']', keys: [] }, '', level + 1);
  }

  /** What the value's own `inspect.custom` makes of it. @param {any} target @param {object} self @param {number} level */
  #custom(target, self, level) {
    const method = target[CUSTOM];
    if (typeof method !== 'function' || method === inspect) return undefined;
    if (getOwnPropertyDescriptor(target, 'constructor')?.value?.prototype === target) return undefined;
    const { options } = this;
    const depth = options.depth === null ? null : this.depth - level;
    const result = method.call(self, depth, { stylize: this.style, ...options }, inspect);
    if (result === self) return undefined;
    return typeof result === 'object' ? this.value(result, level) : this.indented(`${result}`);
  }

  /** The name of its class, or null if it has no prototype. @param {object} object @param {string} brand @param {number} level @returns {string | null} */
  #nameOf(object, brand, level) {
    for (let holder = object; holder; holder = getPrototypeOf(holder)) {
      const constructor = getOwnPropertyDescriptor(holder, 'constructor')?.value;
      if (typeof constructor === 'function' && constructor.name !== '' && isInstance(object, constructor)) {
        return String(constructor.name);
      }
    }
    const prototype = getPrototypeOf(object);
    if (prototype === null) return null;
    if (level > this.depth) return `${brand} <Complex prototype>`;
    const above = this.#nameOf(prototype, brandOf(prototype), level + 1);
    return `${brand} <${above ?? inspect(prototype, { ...this.options, customInspect: false, depth: -1 })}>`;
  }

  /** Its tag, unless that will be listed as a property. @param {any} object */
  #tagOf(object) {
    const tag = readSafely(object, Symbol.toStringTag);
    if (typeof tag !== 'string') return '';
    const listed = this.options.showHidden
      ? hasOwn(object, Symbol.toStringTag)
      : propertyIsEnumerable.call(object, Symbol.toStringTag);
    return listed ? '' : tag;
  }

  /** @param {any} object @param {object} self @param {string} brand @param {number} level */
  #object(object, self, brand, level) {
    const identity = { name: this.#nameOf(object, brand, level), tag: this.#tagOf(object), brand, level };
    const inherited = this.options.showHidden && level <= this.depth ? this.#inherited(object, level) : [];
    const shape = shapeOf(this, object, identity);
    if (!shape.items && shape.keys.length === 0 && inherited.length === 0) {
      return shape.alone ?? `${shape.open}${shape.close}`;
    }
    if (level > this.depth) {
      const name = title(identity, shape.kind ?? 'Object').slice(0, -1);
      return shape.brief ?? this.special(identity.name === null ? name : `[${name}]`);
    }

    const { indent } = this;
    this.path.add(object);
    this.lastLevel = level + 1;
    let entries;
    try {
      entries = shape.items?.() ?? [];
      for (const key of shape.keys) entries.push(this.property(object, key, level, shape.list ? 2 : undefined, self));
      entries.push(...inherited);
    } catch (error) {
      if (!(error instanceof RangeError && error.message === 'stack overflow')) throw error;
      this.indent = indent;
      const name = title(identity, 'Object').slice(0, -1);
      return this.special(`[${name}: Inspection interrupted prematurely. Maximum call stack size exceeded.]`);
    } finally {
      this.path.delete(object);
    }
    if (this.options.sorted) this.#sort(entries, shape);

    let { base = '' } = shape;
    if (this.cycles.has(object)) {
      const mark = this.special(`<ref *${this.cycles.get(object)}>`);
      if (this.options.compact === true) shape.open = `${mark} ${shape.open}`;
      else base = base ? `${mark} ${base}` : mark;
    }
    const text = this.#join(entries, shape, base, level + 1, object);
    if ((this.spent[indent] = (this.spent[indent] ?? 0) + text.length) > BUDGET) this.depth = -1;
    return text;
  }

  /** The items of a list keep their order. @param {string[]} entries @param {Shape} shape */
  #sort(entries, shape) {
    const order = this.options.sorted === true ? undefined : this.options.sorted;
    if (shape.list) entries.push(...entries.splice(entries.length - shape.keys.length).sort(order));
    else entries.sort(order);
  }

  /** For `showHidden`: what the nearest prototypes of a script's own hold, other than methods. @param {object} object @param {number} level */
  #inherited(object, level) {
    const entries = [];
    const seen = new Set(['constructor', ...Reflect.ownKeys(object)]);
    let holder = getPrototypeOf(object);
    for (let steps = 0; holder && steps < 3; steps++, holder = getPrototypeOf(holder)) {
      const constructor = getOwnPropertyDescriptor(holder, 'constructor')?.value;
      if (typeof constructor === 'function' && isBuiltIn(constructor)) break;
      this.path.add(object);
      for (const key of Reflect.ownKeys(holder)) {
        if (!seen.has(key) && typeof getOwnPropertyDescriptor(holder, key)?.value !== 'function') {
          const text = this.property(holder, key, level - 1, undefined, object);
          entries.push(this.options.colors ? `\x1b[2m${text}\x1b[22m` : text);
        }
        seen.add(key);
      }
      this.path.delete(object);
    }
    return entries;
  }

  /**
   * A property's value, or what stands for its accessors.
   * @param {PropertyDescriptor} property @param {object} self @param {number} level @param {number} [step]
   */
  content({ value, get, set }, self, level, step = 2) {
    if (!get) return set ? this.special('[Setter]') : this.inner(value, level, step);
    const label = set ? 'Getter/Setter' : 'Getter';
    const { getters } = this.options;
    if (getters !== true && getters !== (set ? 'set' : 'get')) return this.special(`[${label}]`);
    const { indent } = this;
    let text;
    try {
      const got = get.call(self);
      text = this.inner(got, level);
      if (typeof got === 'object' && got !== null) return `${this.special(`[${label}]`)} ${text}`;
    } catch (error) {
      this.indent = indent;
      text = `<Inspection threw (${this.inner(error, level)})>`;
    }
    return `${this.special(`[${label}:`)} ${text}${this.special(']')}`;
  }

  /** `key: value`. @param {any} holder @param {string | symbol} key @param {number} level @param {number} [step] @param {object} [self] */
  property(holder, key, level, step = this.options.compact === true ? 3 : 2, self = holder) {
    const property = getOwnPropertyDescriptor(holder, key) ?? { value: holder[key], enumerable: true };
    const text = this.content(property, self, level, step);
    const below = step === 3 && 'value' in property && print.width(text) > this.options.breakLength;
    const name = this.key(key);
    return `${property.enumerable ? name : `[${name}]`}:${below ? this.indented('\n') : ' '}${below ? '   ' : ''}${text}`;
  }

  /** @param {string | symbol} key */
  key(key) {
    if (typeof key === 'symbol') {
      const escaped = String(key).replace(/[^ -&(-[\]-~]+|'/g, (run) =>
        run === "'" ? "\\'" : print.quote(run).slice(1, -1),
      );
      return this.style(escaped, 'symbol');
    }
    const name = print.key(key);
    return name[0] === '[' ? name : this.style(name, name === key ? 'name' : 'string');
  }

  /** @param {string[]} entries @param {Shape} shape @param {string} base @param {number} level @param {any} [object] */
  #join(entries, shape, base, level, object) {
    const { compact, breakLength } = this.options;
    if (compact === true) return this.#joinTightly(entries, shape, base);
    const head = `${base}${base && ' '}${shape.open}`;
    if (entries.some((entry) => entry.length > 16 * breakLength + LONG)) {
      // Such an entry gets its own line. Adding strings shares them, where `layOut` would copy them at every level.
      const newLine = this.indented('\n');
      return (
        entries.reduce((text, entry, i) => text + `${i ? ',' : ''}${newLine}  ` + entry, head) + newLine + shape.close
      );
    }
    const limit = typeof compact === 'number' ? compact : 0;
    let flags = limit >= 1 && this.lastLevel - level < limit && !base.includes('\n') ? print.SHALLOW : 0;
    if (shape.list) {
      const numeric = entries.every((_, i) => typeof object[i] === 'number' || typeof object[i] === 'bigint');
      flags |= print.LIST | (numeric ? print.NUMERIC : 0);
    }
    const opening = shape.open.length + base.length;
    const body = print.layOut(entries, breakLength, limit, this.mostItems, this.indent, opening, flags);
    return head + body + shape.close;
  }

  /** The layout of `compact: true`. @param {string[]} entries @param {Shape} shape @param {string} base */
  #joinTightly(entries, { open, close }, base) {
    const { breakLength } = this.options;
    const head = base ? `${open} ${base}` : open;
    // eslint-disable-next-line no-control-regex
    const length = entries.join('').replace(/\x1b\[\d\d?m/g, '').length;
    if (Math.max(length, entries.length) + entries.length <= breakLength && !base.includes('\n')) {
      return `${head} ${entries.join(', ')} ${close}`;
    }
    const newLine = this.indented('\n') + '  ';
    return `${head}${head.length === 1 ? ' ' : newLine}${entries.join(`,${newLine}`)} ${close}`;
  }
}

/** @param {Function} constructor */
function isBuiltIn({ name }) {
  return /^[A-Z][a-zA-Z0-9]+$/.test(name) && getOwnPropertyDescriptor(globalThis, name)?.enumerable === false;
}

module.exports = { Printer };
