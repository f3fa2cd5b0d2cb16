// What the walk of walk.c leaves to JavaScript: proxies, getters, `inspect.custom` and the rarer options.
// shapes.js says how each kind of object looks.
const { proxyParts } = require('native:reflect');
const { brandOf } = require('./brands.js');
const { inspect } = require('./inspect.js');
const { shapeOf } = require('./shapes.js');
const { CUSTOM } = require('./show.js');
const { title } = require('./text.js');

/**
 * @typedef {import('./shapes.js').Shape} Shape
 * @typedef {string | null} Name Of an object's class; null if it has no prototype.
 */

const { getOwnPropertyDescriptor, getPrototypeOf } = Object;

/** Node's stack runs out at about this many objects in one another. */
const DEEPEST = 1000;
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
        const text = printer.property(key, level - 1, holder, object);
        entries.push(printer.options.colors ? `\x1b[2m${text}\x1b[22m` : text);
      }
      seen.add(key);
    }
  }
  return entries.length ? entries : undefined;
}

/** @type {new () => Walk} */
const Base = /** @type {any} */ (Object);

/** It is never constructed: printer.c makes objects with its prototype. */
class Printer extends Base {
  /** @param {string} text @param {string} kind */
  style(text, kind) {
    const { stylize } = this;
    return stylize ? stylize(text, kind) : text;
  }

  /** @param {string} text */
  special(text) {
    return this.style(text, 'special');
  }

  /** Moves the later lines of some text to the current indentation. @param {string} text */
  indented(text) {
    return this.indent ? text.replaceAll('\n', `\n${' '.repeat(this.indent)}`) : text;
  }

  /** A value inside an object of this level. @param {unknown} value @param {number} level @param {number} [step] */
  inner(value, level, step = 2) {
    return this.value(value, level + 1, step);
  }

  // ---- The questions of walk.c ----

  /** @param {object} proxy @param {number} level */
  proxy(proxy, level) {
    if (require('../exotic.js').exotic.has(proxy)) return this.object(proxyParts(proxy)[0], level, proxy);
    /** @type {any} */
    let target = proxy;
    let layers = 0;
    /** @param {string} text */
    const wrapped = (text) => this.special('Proxy(').repeat(layers) + text + this.special(')').repeat(layers);
    for (; brandOf(target) === 'Proxy'; layers++) {
      const values = proxyParts(target);
      if (values[0] === null) return wrapped(this.special('<Revoked Proxy>'));
      if (this.options.showProxy) {
        return level > this.depth ? this.special('Proxy [Array]') : this.enclosed({ open: 'Proxy [', values }, level);
      }
      target = values[0];
    }
    const custom = this.options.customInspect ? this.custom(target, level, target[CUSTOM], proxy) : undefined;
    if (custom !== undefined) return custom;
    const text = this.object(target, level, proxy);
    return /^\S*\[Circular \*/.test(text) ? text : wrapped(text);
  }

  /** What its own `inspect.custom` makes of it, if anything. @param {object} object @param {number} level @param {unknown} method */
  custom(object, level, method, receiver = object) {
    if (typeof method !== 'function' || method === inspect) return undefined;
    if (getOwnPropertyDescriptor(object, 'constructor')?.value?.prototype === object) return undefined;
    const { options, stylize = stylizeNoColor } = this;
    const depth = options.depth === null ? null : this.depth - level;
    const result = method.call(receiver, depth, { stylize, ...options }, inspect);
    if (result === receiver) return undefined;
    return typeof result === 'object' ? this.value(result, level) : this.indented(`${result}`);
  }

  /** A class may have anything for a name. @param {unknown} name */
  nameText(name) {
    return String(name);
  }

  /** For an object that is no instance of a named class. @param {object} object @param {number} level @returns {Name} */
  nameless(object, level) {
    const prototype = getPrototypeOf(object);
    if (prototype === null) return null;
    if (level > this.depth) return `${brandOf(object)} <Complex prototype>`;
    const above = this.nameOf(prototype, level + 1);
    return `${brandOf(object)} <${above ?? inspect(prototype, { ...this.options, customInspect: false, depth: -1 })}>`;
  }

  /** @param {object} object @param {Name} name @param {string} tag @param {number} level */
  shape(object, name, tag = '', level) {
    const lists = this.options.showHidden && level <= this.depth;
    const entries = lists ? this.within(object, () => inherited(this, object, level)) : undefined;
    const shape = shapeOf(this, object, { name, tag, brand: brandOf(object), level });
    if (entries) shape.inherited = entries;
    return shape;
  }

  /** For an object that lies too deep. @param {object} _object @param {Name} name @param {string} tag @param {number} _level @param {Shape} shape */
  brief(_object, name, tag = '', _level, shape) {
    const text = title({ name, tag }, shape.kind ?? 'Object').slice(0, -1);
    return shape.brief ?? this.special(name === null ? text : `[${text}]`);
  }

  /** @param {number} nesting */
  checkNesting(nesting) {
    if (nesting > DEEPEST) throw new RangeError(OVERFLOWS[0]);
  }

  /** Listing its entries threw. @param {object} _object @param {Name} name @param {string} tag @param {number} _level @param {unknown} error */
  interrupted(_object, name, tag = '', _level, error) {
    if (!(error instanceof RangeError && OVERFLOWS.includes(error.message))) throw error;
    const text = title({ name, tag }, 'Object').slice(0, -1);
    return this.special(`[${text}: Inspection interrupted prematurely. Maximum call stack size exceeded.]`);
  }

  // ---- Those of entries.c ----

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

  /** @param {string[]} entries @param {number} count */
  sortLast(entries, count) {
    const { sorted } = this.options;
    const last = entries.splice(-count).sort(sorted === true ? undefined : sorted);
    return entries.concat(last);
  }

  /** The layout of `compact: true`, up to the closing bracket. @param {string[]} entries @param {string} mark @param {string} open */
  joinTightly(entries, mark, open, base = '') {
    const head = [mark, open, base].filter(Boolean).join(' ');
    // eslint-disable-next-line no-control-regex
    const length = entries.join('').replace(/\x1b\[\d\d?m/g, '').length;
    if (Math.max(length, entries.length) + entries.length <= this.options.breakLength && !base.includes('\n')) {
      return `${head} ${entries.join(', ')} `;
    }
    const newLine = this.indented('\n') + '  ';
    return `${head}${head.length === 1 ? ' ' : newLine}${entries.join(`,${newLine}`)} `;
  }

  // ---- Those of primitives.c ----

  /** @param {string} text */
  shorten(text) {
    return text.slice(0, this.options.maxStringLength);
  }

  /** Puts `_` between each three digits. @param {string} number */
  separate(number) {
    if (number.includes('e')) return number;
    const [whole, fraction] = number.split('.');
    const decimals = fraction ? `.${fraction.replace(/\d{3}(?=\d)/g, '$&_')}` : '';
    return whole.replace(/\d(?=(?:\d{3})+n?$)/g, '$&_') + decimals;
  }
}

/** @param {object} natives */
const extend = (natives) => Object.setPrototypeOf(Printer.prototype, natives);

module.exports = { Printer, extend };
