// One call of util.inspect. It decides how each value prints: by its own method, by its name alone, or with its entries.
const { namedKeys, ownKeys, ownValue, proxyParts } = require('native:reflect');
const { brandOf } = require('./brands.js');
const { entriesOf, propertyText, valueEntries } = require('./entries.js');
const { layOut } = require('./layout.js');
const { primitiveText } = require('./primitives.js');
const { shapeOf } = require('./shapes.js');
const { lineBreak, readSafely, title } = require('./text.js');

const { getOwnPropertyDescriptor, getPrototypeOf } = Object;
const { toStringTag } = Symbol;

const CUSTOM = Symbol.for('nodejs.util.inspect.custom');
/** Past this much text, objects print as their names alone. */
const MAX_TEXT_LENGTH = 2 ** 27;
/** Node's stack runs out at about this many objects in one another. */
const MAX_NESTING = 1024;
const OVERFLOWS = ['stack overflow', 'Maximum call stack size exceeded'];

/** @param {string} text */
const stylizeNoColor = (text) => text;

/** @param {Function} constructor */
function isBuiltIn({ name }) {
  return /^[A-Z][a-zA-Z0-9]+$/.test(name) && getOwnPropertyDescriptor(globalThis, name)?.enumerable === false;
}

/** For `showHidden`: what the nearest prototypes of a script's own hold, other than methods. @param {Printer} printer @param {object} object @param {number} level */
function inherited(printer, object, level) {
  const entries = [];
  const seen = new Set(['constructor', ...Reflect.ownKeys(object)]);
  let holder = getPrototypeOf(object);
  for (let steps = 0; holder && steps < 3; steps++, holder = getPrototypeOf(holder)) {
    const constructor = getOwnPropertyDescriptor(holder, 'constructor')?.value;
    if (typeof constructor === 'function' && isBuiltIn(constructor)) break;
    for (const key of Reflect.ownKeys(holder)) {
      if (!seen.has(key) && typeof getOwnPropertyDescriptor(holder, key)?.value !== 'function') {
        const text = propertyText(printer, holder, key, object, level - 1);
        entries.push(printer.options.colors ? `\x1b[2m${text}\x1b[22m` : text);
      }
      seen.add(key);
    }
  }
  return entries.length ? entries : undefined;
}

/** @param {object} object @param {Function} constructor */
function isInstance(object, constructor) {
  try {
    return object instanceof constructor;
  } catch {
    return false;
  }
}

/** Empty if it has none, or if it will be listed as a property. @param {object} object @param {boolean} showHidden */
function tagOf(object, showHidden) {
  const tag = readSafely(object, toStringTag);
  if (typeof tag !== 'string') return '';
  const property = getOwnPropertyDescriptor(object, toStringTag);
  return property && (showHidden || property.enumerable) ? '' : tag;
}

class Printer {
  indent = 0;
  /** The level of the entries of the object that was entered last. */
  lastLevel = 0;
  /** The objects around the current one. @type {object[]} */
  #path = [];
  /** The objects that were found to contain themselves. @type {object[]} */
  #cycles = [];
  #textLength = 0;

  /** @param {Record<string, any>} options All of them. @param {Function} inspect What `inspect.custom` is given. */
  constructor(options, inspect) {
    this.options = options;
    this.inspect = inspect;
    /** @type {((text: string, kind: string) => string) | undefined} */
    this.stylize = options.colors ? require('./colors.js').stylizeWithColor : options.stylize || undefined;
    this.tight = options.compact === true;
    this.compact = typeof options.compact === 'number' ? options.compact : 0;
    this.depth = +(options.depth ?? Infinity);
    this.breakLength = +(options.breakLength ?? Infinity);
    this.maxItems = Math.max(0, options.maxArrayLength ?? Infinity) || 0;
    this.maxCharacters = +(options.maxStringLength ?? Infinity);
  }

  /** @param {string} text @param {string} kind */
  style(text, kind) {
    const { stylize } = this;
    return stylize ? `${stylize(text, kind)}` : text;
  }

  /** @param {string} text */
  special(text) {
    return this.style(text, 'special');
  }

  /** Moves the later lines of some text to the current indentation. @param {string} text */
  indented(text) {
    return this.indent ? text.replaceAll('\n', lineBreak(this.indent)) : text;
  }

  /** A value inside an object of this level. @param {unknown} value @param {number} level @param {number} [step] */
  inner(value, level, step = 2) {
    return this.value(value, level + 1, step);
  }

  /** @param {unknown} primitive */
  unstyled(primitive) {
    return new Printer({ ...this.options, colors: false, stylize: undefined }, this.inspect).value(
      primitive,
      0,
      this.indent,
    );
  }

  /** While `act` runs, meeting the object again is a cycle. @template T @param {object} object @param {() => T} act */
  within(object, act) {
    this.#path.push(object);
    try {
      return act();
    } finally {
      this.#path.pop();
    }
  }

  /** @param {any} value @param {number} level @returns {string} */
  value(value, level, step = 0) {
    const { indent } = this;
    if (typeof value === 'object' ? value === null : typeof value !== 'function')
      return primitiveText(this, value, indent + step);
    this.indent += step;
    try {
      if (brandOf(value) === 'Proxy') return this.proxy(value, level);
      const method = this.options.customInspect ? value[CUSTOM] : undefined;
      return (method === undefined ? method : this.custom(value, level, method)) ?? this.object(value, level, value);
    } finally {
      this.indent = indent;
    }
  }

  /**
   * An object that is no proxy, and whose `inspect.custom` has had its turn.
   * @param {any} object @param {number} level @param {object} receiver What its getters are called on.
   * @returns {string}
   */
  object(object, level, receiver) {
    const path = this.#path;
    const cycles = this.#cycles;
    if (path.includes(object)) return this.special(`[Circular *${cycles.indexOf(object) + 1 || cycles.push(object)}]`);
    const { showHidden } = this.options;
    const name = this.nameOf(object, level);
    const identity = { name, tag: tagOf(object, showHidden), brand: brandOf(object), level };
    const shape =
      showHidden && level <= this.depth ? this.#withInherited(object, identity) : shapeOf(this, object, identity);
    const keys = shape.keys ?? (shape.indexed ? namedKeys : ownKeys)(object, showHidden);

    if (!(keys.length || (shape.indexed && object.length) || shape.values || shape.items || shape.inherited))
      return shape.alone ?? `${shape.open}${shape.list ? ']' : '}'}`;
    if (level > this.depth) {
      const text = title(identity, shape.kind ?? 'Object').slice(0, -1);
      return shape.brief ?? this.special(name === null ? text : `[${text}]`);
    }

    const { indent } = this;
    const lengthBefore = this.#textLength;
    this.lastLevel = level + 1;
    const nesting = path.push(object);
    try {
      if (nesting >= MAX_NESTING) throw new RangeError(OVERFLOWS[0]);
      const entries = entriesOf(this, object, receiver, shape, keys, level);
      const cycle = cycles.indexOf(object) + 1;
      const text = layOut(this, entries, shape, level, object, cycle ? this.special(`<ref *${cycle}>`) : '');
      if ((this.#textLength = lengthBefore + text.length) > MAX_TEXT_LENGTH) this.depth = -1;
      return text;
    } catch (error) {
      if (!(error instanceof RangeError && OVERFLOWS.includes(error.message))) throw error;
      this.indent = indent;
      const text = title(identity, 'Object').slice(0, -1);
      return this.special(`[${text}: Inspection interrupted prematurely. Maximum call stack size exceeded.]`);
    } finally {
      path.length = nesting - 1;
    }
  }

  /** @param {object} object @param {Identity} identity @returns {Shape} */
  #withInherited(object, identity) {
    const entries = this.within(object, () => inherited(this, object, identity.level));
    return Object.assign(shapeOf(this, object, identity), { inherited: entries });
  }

  /** @param {object} proxy @param {number} level @returns {string} */
  proxy(proxy, level) {
    if (require('../exotic.js').exotic.has(proxy)) return this.object(proxyParts(proxy)[0], level, proxy);
    /** @type {any} */
    let target = proxy;
    let proxies = 0;
    /** @param {string} text */
    const wrapped = (text) => this.special('Proxy(').repeat(proxies) + text + this.special(')').repeat(proxies);
    for (; brandOf(target) === 'Proxy'; proxies++) {
      const values = proxyParts(target);
      if (values[0] === null) return wrapped(this.special('<Revoked Proxy>'));
      if (this.options.showProxy) {
        if (level > this.depth) return this.special('Proxy [Array]');
        const shape = Object.setPrototypeOf({ open: 'Proxy [', values }, null);
        return layOut(this, valueEntries(this, shape, level), shape, level);
      }
      target = values[0];
    }
    const custom = this.options.customInspect ? this.custom(target, level, target[CUSTOM], proxy) : undefined;
    if (custom !== undefined) return custom;
    const text = this.object(target, level, proxy);
    return /^\S*\[Circular \*/.test(text) ? text : wrapped(text);
  }

  /** What its own `inspect.custom` makes of it, if anything. @param {object} object @param {number} level @param {unknown} method @returns {string | undefined} */
  custom(object, level, method, receiver = object) {
    if (typeof method !== 'function' || method === this.inspect) return undefined;
    if (getOwnPropertyDescriptor(object, 'constructor')?.value?.prototype === object) return undefined;
    const { options, stylize = stylizeNoColor } = this;
    const depth = options.depth === null ? null : this.depth - level;
    const result = method.call(receiver, depth, { stylize, ...options }, this.inspect);
    if (result === receiver) return undefined;
    return typeof result === 'object' ? this.value(result, level) : this.indented(`${result}`);
  }

  /** The name of its class, or null if it has no prototype. @param {object} object @param {number} level @returns {string | null} */
  nameOf(object, level) {
    for (let holder = object; holder !== null; holder = getPrototypeOf(holder)) {
      const constructor = ownValue(holder, 'constructor', true);
      if (typeof constructor !== 'function') continue;
      const { name } = constructor;
      if (name !== '' && isInstance(object, constructor)) return String(name);
    }
    const prototype = getPrototypeOf(object);
    if (prototype === null) return null;
    if (level > this.depth) return `${brandOf(object)} <Complex prototype>`;
    const above = this.nameOf(prototype, level + 1);
    return `${brandOf(object)} <${above ?? this.inspect(prototype, { ...this.options, customInspect: false, depth: -1 })}>`;
  }

  /** @param {Function | undefined} get @param {Function | undefined} set @param {object} receiver @param {number} level */
  accessor(get, set, receiver, level) {
    if (!get) return this.special('[Setter]');
    const label = set ? 'Getter/Setter' : 'Getter';
    const { getters } = this.options;
    if (getters !== true && getters !== (set ? 'set' : 'get')) return this.special(`[${label}]`);
    let text;
    try {
      const got = get.call(receiver);
      text = this.inner(got, level);
      if (typeof got === 'object' && got !== null) return `${this.special(`[${label}]`)} ${text}`;
    } catch (error) {
      text = `<Inspection threw (${this.inner(error, level)})>`;
    }
    return `${this.special(`[${label}:`)} ${text}${this.special(']')}`;
  }
}

module.exports = { CUSTOM, Printer };
