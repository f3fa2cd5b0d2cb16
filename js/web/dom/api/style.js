// An element's `style`, which reads and writes its attribute.
const { setAttribute } = require('native:changes');
const { attribute } = require('native:records');
const { defineInterface, INTERNAL, refuseScripts } = require('../../../webapi/interface.js');
const { cause } = require('../tree/watch.js');
const { normalize, parseDeclarations, propertyAt, propertyNamed, serializeDeclarations } = require('./css.js');

/** @typedef {import('native:records').Rec} Rec */

/** @type {(style: CSSStyleDeclaration) => import('./css.js').Declarations} */
let declarationsOf;
/** @type {(style: CSSStyleDeclaration, property: string, text: string, important: boolean, key?: string) => void} */
let write;

class CSSStyleDeclaration {
  #element;
  /** The attribute that `#declarations` came from. */
  #text = '';
  /** @type {import('./css.js').Declarations} */
  #declarations = new Map();

  static {
    declarationsOf = (style) => {
      const text = attribute(style.#element, 'style') ?? '';
      if (text !== style.#text) [style.#text, style.#declarations] = [text, parseDeclarations(text)];
      return style.#declarations;
    };
    write = (style, property, text, important, key = property) => {
      const declarations = declarationsOf(style);
      const old = declarations.get(property);
      const value = normalize(property, text);
      if (value === undefined || (value === (old?.value ?? '') && (!old || old.important === important))) return;
      if (value) declarations.set(property, { value, important });
      else declarations.delete(property);
      style.#text = serializeDeclarations(declarations);
      cause.summary = `style.${key} = ${value || "''"}`;
      setAttribute(style.#element, 'style', style.#text);
      cause.summary = undefined;
    };
  }

  /** @param {unknown} key @param {Rec} element */
  constructor(key, element) {
    refuseScripts(key);
    this.#element = element;
  }

  get cssText() {
    return serializeDeclarations(declarationsOf(this));
  }
  set cssText(text) {
    setAttribute(this.#element, 'style', serializeDeclarations(parseDeclarations(`${text ?? ''}`)));
  }
  get length() {
    return declarationsOf(this).size;
  }
  /** @param {number} index */
  item(index) {
    return [...this][index >>> 0] ?? '';
  }
  /** @param {unknown} name */
  getPropertyValue(name) {
    return declarationsOf(this).get(propertyNamed(`${name}`) ?? '')?.value ?? '';
  }
  /** @param {unknown} name */
  getPropertyPriority(name) {
    return declarationsOf(this).get(propertyNamed(`${name}`) ?? '')?.important ? 'important' : '';
  }
  /** @param {unknown} name @param {unknown} value @param {unknown} [priority] */
  setProperty(name, value, priority = '') {
    const property = propertyNamed(`${name}`);
    if (property && /^(?:important)?$/i.test(`${priority ?? ''}`))
      write(this, property, value === null ? '' : `${value}`, !!priority);
  }
  /** @param {unknown} name */
  removeProperty(name) {
    const old = this.getPropertyValue(name);
    this.setProperty(name, '');
    return old;
  }
  [Symbol.iterator]() {
    return declarationsOf(this).keys();
  }
  [Symbol.for('nodejs.util.inspect.custom')]() {
    return `CSSStyleDeclaration {${this.cssText}}`;
  }
}

defineInterface(CSSStyleDeclaration);

/** Gives the class an accessor for a CSS property, when a script first names it. @param {string | symbol} key */
function learn(key) {
  const property = typeof key === 'string' && propertyAt(key);
  if (!property) return false;
  return Reflect.defineProperty(CSSStyleDeclaration.prototype, key, {
    get() {
      return declarationsOf(this).get(property)?.value ?? '';
    },
    set(value) {
      write(this, property, value === null ? '' : `${value}`, false, key);
    },
    configurable: true,
  });
}

Object.setPrototypeOf(
  CSSStyleDeclaration.prototype,
  new Proxy(
    {},
    {
      get(target, key, style) {
        if (typeof key === 'string' && /^\d+$/.test(key)) return style.item(key) || undefined;
        return Reflect.get(learn(key) ? CSSStyleDeclaration.prototype : target, key, style);
      },
      set: (target, key, value, style) =>
        Reflect.set(learn(key) ? CSSStyleDeclaration.prototype : target, key, value, style),
      has: (target, key) => key in target || learn(key),
    },
  ),
);

/** @param {Rec} element */
const styleOf = (element) => new CSSStyleDeclaration(INTERNAL, element);

module.exports = { CSSStyleDeclaration, styleOf };
