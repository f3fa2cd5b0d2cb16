// How each kind of object looks.
const host = require('native:host');
const { classOf, namedKeys, ownKeys, previewIterator } = require('native:reflect');
const { brandOf, mapSize, setSize, typedArrayLength, typedArrayName } = require('./brands.js');
const { propertyText } = require('./entries.js');
const { keyText } = require('./primitives.js');
const { hexBytes, readSafely, title } = require('./text.js');

/** @typedef {(printer: Printer, object: any, identity: Identity) => Shape} Shaper */

const { getOwnPropertyDescriptor, getPrototypeOf } = Object;

/** @param {Identity} identity @param {() => string[]} items @returns {Shape} */
const braced = (identity, items) => ({ open: `${title(identity, identity.brand)}{`, items });

/** An object that is mostly a piece of text. @param {string} base @param {string} [alone] @returns {Shape} */
const textual = (base, alone = base) => ({ open: '{', base, alone });

/**
 * A collection, with as many of its items as the options allow.
 * @param {Printer} printer @param {string} open @param {string} kind @param {number} size @param {Iterable<any>} items
 * @returns {Shape}
 */
function holding(printer, open, kind, size, items) {
  const keyed = kind === 'Map';
  const shown = Math.min(size, Math.ceil(printer.maxItems));
  const values = [];
  let left = shown;
  for (const item of items) {
    if (left-- === 0) break;
    if (keyed) values.push(item[0], item[1]);
    else values.push(item);
  }
  return { open, kind, keyed, values: size ? values : undefined, more: size - shown };
}

/** `[name]: value` for getters of its prototype. @param {Printer} printer @param {any} object @param {string[]} names @param {number} level */
const accessors = (printer, object, names, level) =>
  names.map((name) => `${printer.style(`[${name}]`, 'string')}: ${printer.inner(readSafely(object, name), level)}`);

/** @type {Shaper} */
function ordinary(printer, object, identity) {
  if (object instanceof Error) return error(printer, object, identity);
  const unnamed = identity.name === 'Object' && !identity.tag;
  return { open: unnamed ? '{' : `${title(identity, 'Object')}{` };
}

/** @type {Shaper} */
function error(printer, object, identity) {
  const keys = ownKeys(object, printer.options.showHidden);
  const shape = textual(require('./error.js').errorText(printer, object, identity, keys));
  shape.keys = keys;
  if (keys.includes('stack') && !getOwnPropertyDescriptor(object, 'stack')?.enumerable) {
    // In V8 it comes first, and stays an accessor when it is set.
    keys.splice(keys.indexOf('stack'), 1);
    const get = () => object.stack;
    shape.items = () => [`[stack]: ${printer.accessor(get, get, object, identity.level)}`];
  }
  return shape;
}

/** Our code has no source text, and only its error constructors fix their prototype as a class does. @param {Function} fn */
const isOurClass = (fn) =>
  classOf(fn) === classOf(isOurClass) && !(`${fn.name}`.endsWith('Error') && fn.name in globalThis);

/** @type {Shaper} */
function callable(printer, fn, { name, tag, brand }) {
  const source = Function.prototype.toString.call(fn);
  const prototype = getOwnPropertyDescriptor(fn, 'prototype');
  const isClass = source.endsWith('{ [native code] }')
    ? prototype?.writable === false && isOurClass(fn)
    : /^class(?![\w$]|\s*\()/.test(source) && prototype !== undefined;
  const tagged = tag && tag !== name ? ` [${tag}]` : '';
  let text;
  if (isClass) {
    const parent = name === null ? '[null prototype]' : getPrototypeOf(fn).name;
    const own = (Object.hasOwn(fn, 'name') && fn.name) || '(anonymous)';
    text = `[class ${own}${name && name !== 'Function' ? ` [${name}]` : ''}${tagged}${parent ? ` extends ${parent}` : ''}]`;
  } else {
    const own = typeof fn.name === 'string' ? fn.name : printer.value(fn.name, 0);
    const kind = name === null ? `${brand} (null prototype)` : brand;
    text = `[${kind}${own ? `: ${own}` : ' (anonymous)'}]${name && name !== brand ? ` ${name}` : ''}${tagged}`;
  }
  return textual(text, printer.special(text));
}

/** @type {Shaper} */
function boxed(printer, box, { name, tag, brand }) {
  const value = /** @type {any} */ (globalThis)[brand].prototype.valueOf.call(box);
  const kind = name === brand ? brand : `${brand} (${name ?? 'null prototype'})`;
  const text = `[${kind}: ${printer.unstyled(value)}]${tag && tag !== name ? ` [${tag}]` : ''}`;
  const keys = ownKeys(box, printer.options.showHidden).slice(brand === 'String' ? value.length : 0);
  return { ...textual(text, printer.style(text, brand.toLowerCase())), keys };
}

/** A date's or pattern's text, after the name of any subclass. @param {Identity} identity @param {string} text */
function titled(identity, text) {
  const prefix = title(identity, identity.brand);
  return prefix === `${identity.brand} ` ? text : prefix + text;
}

/** @type {Shaper} */
function iterator(printer, object, identity) {
  const { brand, tag } = identity;
  const { items, pairs } = previewIterator(object);
  const label = pairs ? brand.replace('Iterator', 'Entries') : brand;
  const prefix = `${tag && tag !== brand ? `[${tag}] ` : ''}[${label}] `;
  const { open, values = [], more } = holding(printer, `${prefix}{`, 'Object', items.length, items);
  return { open, values, more, paired: pairs };
}

/** @type {Shaper} */
const weak = (printer, _object, identity) => braced(identity, () => [printer.special('<items unknown>')]);

/** @type {Shaper} */
const memory = (printer, buffer, identity) =>
  braced(identity, () => {
    const size = accessors(printer, buffer, ['byteLength'], identity.level);
    if (buffer.detached) return [printer.special('(detached)'), ...size];
    return [`${printer.special('[Uint8Contents]')}: <${hexBytes(new Uint8Array(buffer), printer.maxItems)}>`, ...size];
  });

/** @type {Record<string, Shaper>} */
const SHAPERS = {
  Array(_printer, { length }, identity) {
    const named = identity.name !== 'Array' || identity.tag;
    return {
      open: `${named ? title(identity, 'Array', `(${length})`) : ''}[`,
      indexed: true,
      list: true,
      kind: 'Array',
    };
  },

  TypedArray(printer, view, identity) {
    const { showHidden } = printer.options;
    const length = typedArrayLength(view);
    const kind = typedArrayName(view) ?? '';
    const hidden = () => {
      const size = printer.style(`${view.buffer.byteLength}`, 'number');
      return [
        ...accessors(printer, view, ['BYTES_PER_ELEMENT', 'length', 'byteLength', 'byteOffset'], identity.level),
        `${printer.style('[buffer]', 'string')}: ${brandOf(view.buffer)} { [byteLength]: ${size} }`,
      ];
    };
    const open = `${title(identity, kind, `(${length})`)}[`;
    return {
      ...holding(printer, open, kind, length, length ? Uint8Array.prototype.values.call(view) : []),
      keys: namedKeys(view, showHidden),
      items: showHidden ? hidden : undefined,
      list: true,
    };
  },

  Set(printer, set, identity) {
    const size = setSize(set);
    return holding(printer, `${title(identity, 'Set', `(${size})`)}{`, 'Set', size, Set.prototype.values.call(set));
  },

  Map(printer, map, identity) {
    const size = mapSize(map);
    return holding(printer, `${title(identity, 'Map', `(${size})`)}{`, 'Map', size, Map.prototype.entries.call(map));
  },

  Date(printer, date, identity) {
    const { getTime, toISOString } = Date.prototype;
    const text = titled(identity, Number.isNaN(getTime.call(date)) ? 'Invalid Date' : toISOString.call(date));
    return textual(text, printer.style(text, 'date'));
  },

  RegExp(printer, pattern, identity) {
    const source = RegExp.prototype.toString.call(identity.name === null ? new RegExp(pattern) : pattern);
    const text = titled(identity, printer.style(source, 'regexp'));
    return { ...textual(text), brief: text };
  },

  Promise: (printer, promise, identity) =>
    braced(identity, () => {
      const state = host.promiseState(promise);
      if (state === 0) return [printer.special('<pending>')];
      const result = printer.inner(host.promiseResult(promise), identity.level);
      return [state === 1 ? result : `${printer.special('<rejected>')} ${result}`];
    }),

  DataView: (printer, view, identity) =>
    braced(identity, () => accessors(printer, view, ['byteLength', 'byteOffset', 'buffer'], identity.level)),

  Module(printer, module, identity) {
    const names = Object.getOwnPropertyNames(module);
    const textOf = (/** @type {string} */ name) => {
      try {
        void module[name];
      } catch {
        return `${keyText(printer, name)}: ${printer.special('<uninitialized>')}`;
      }
      return propertyText(printer, module, name, module, identity.level);
    };
    return { ...braced(identity, () => names.map(textOf)), keys: [], kind: 'Module' };
  },

  Arguments: () => ({ open: '[Arguments] {' }),
  Error: error,
  Function: callable,
  AsyncFunction: callable,
  GeneratorFunction: callable,
  AsyncGeneratorFunction: callable,
  Number: boxed,
  String: boxed,
  Boolean: boxed,
  Symbol: boxed,
  BigInt: boxed,
  'Map Iterator': iterator,
  'Set Iterator': iterator,
  WeakMap: weak,
  WeakSet: weak,
  ArrayBuffer: memory,
  SharedArrayBuffer: memory,
};

const COLLECTIONS = new Set(['Array', 'TypedArray', 'Map', 'Set']);

/** @type {Shaper} */
function shapeOf(printer, object, identity) {
  const { brand, name } = identity;
  // Under a plain prototype, a collection no longer acts as one.
  const disguised = name !== null && COLLECTIONS.has(brand) && !(Symbol.iterator in object);
  const shaper = (!disguised && brand !== 'Object' && SHAPERS[brand]) || ordinary;
  // Old libraries add such names as `keys` and `values` to Object.prototype.
  return Object.setPrototypeOf(shaper(printer, object, identity), null);
}

module.exports = { shapeOf };
