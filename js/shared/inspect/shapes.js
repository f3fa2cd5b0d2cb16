// How each kind of object looks.
const host = require('native:host');
const { classOf, iteratorParts, namedKeys } = require('native:reflect');
const { brandOf, mapSize, setSize, typedArrayLength, typedArrayName } = require('./brands.js');
const { hexBytes, plural, readSafely, remainder, title } = require('./text.js');

/**
 * @typedef {object} Shape
 * @property {string} open
 * @property {string} close
 * @property {(string | symbol)[]} keys The properties to list.
 * @property {() => string[]} [items] The entries that come before those.
 * @property {boolean} [list] The items are an array's.
 * @property {string} [base] What precedes the brackets.
 * @property {string} [alone] All of it, when there is nothing to list.
 * @property {string} [brief] All of it, when it lies too deep.
 * @property {string} [kind] What to call it there, if it has no prototype.
 *
 * @typedef {import('./printer.js').Printer} Printer
 * @typedef {{name: string | null, tag: string, brand: string, level: number}} Identity
 * @typedef {(printer: Printer, object: any, identity: Identity) => Shape} Shaper
 */

const { getOwnPropertyDescriptor, getPrototypeOf } = Object;

/** @param {Printer} printer @param {object} object @returns {(string | symbol)[]} */
function keysOf(printer, object) {
  if (printer.options.showHidden) return Reflect.ownKeys(object);
  const symbols = Object.getOwnPropertySymbols(object);
  if (symbols.length === 0) return Object.keys(object);
  return [...Object.keys(object), ...symbols.filter((key) => getOwnPropertyDescriptor(object, key)?.enumerable)];
}

/** @param {Printer} printer @param {object} object @param {string} prefix @param {() => string[]} [items] @returns {Shape} */
const braced = (printer, object, prefix, items) => ({
  open: `${prefix}{`,
  close: '}',
  keys: keysOf(printer, object),
  items,
});

/** An object that is mostly a piece of text. @param {(string | symbol)[]} keys @param {string} base @param {string} [alone] @returns {Shape} */
const textual = (keys, base, alone = base) => ({ open: '{', close: '}', keys, base, alone });

/**
 * As many as the options allow, then how many more there are.
 * @template T
 * @param {Printer} printer @param {Iterable<T>} items @param {number} count @param {(item: T) => string} textOf
 */
function some(printer, items, count, textOf) {
  const entries = [];
  for (const item of items) {
    if (entries.length >= printer.mostItems) break;
    entries.push(textOf(item));
  }
  return count > entries.length ? [...entries, remainder(count - entries.length)] : entries;
}

/** `[name]: value` for getters of its prototype. @param {Printer} printer @param {any} object @param {string[]} names @param {number} level */
const accessors = (printer, object, names, level) =>
  names.map((name) => `${printer.style(`[${name}]`, 'string')}: ${printer.inner(readSafely(object, name), level)}`);

/** @param {Printer} printer @param {unknown[]} array @param {number} level */
function arrayItems(printer, array, level) {
  const { length } = array;
  const entries = [];
  /** @type {string[] | undefined} */
  let indices;
  let at = 0;
  for (let present = 0; at < length && entries.length < printer.mostItems;) {
    const property = getOwnPropertyDescriptor(array, at);
    if (property) {
      entries.push(printer.content(property, array, level));
      at++;
      present++;
    } else {
      const key = (indices ??= Object.getOwnPropertyNames(array))[present];
      const next = key === 'length' ? length : Math.max(Number(key), at + 1);
      entries.push(printer.style(`<${plural(next - at, 'empty item')}>`, 'undefined'));
      at = next;
    }
  }
  return at < length ? [...entries, remainder(length - at)] : entries;
}

/**
 * What the iterator of a Map or Set has yet to give, without moving it.
 * @param {object} iterator @param {string} brand
 * @returns {{items: any[], pairs: boolean}}
 */
function previewIterator(iterator, brand) {
  const [collection, kind, cursor] = iteratorParts(iterator);
  if (!collection) return { items: [], pairs: kind === 2 };
  /** @type {any} */
  const methods = (brand === 'Map Iterator' ? Map : Set).prototype;
  const twin = methods[['keys', 'values', 'entries'][kind]].call(collection);
  let items = [];
  for (const item of twin) {
    items.push(item);
    if (cursor && iteratorParts(twin)[2] === cursor) items = [];
  }
  return { items, pairs: kind === 2 };
}

/** @type {Shaper} */
function ordinary(printer, object, identity) {
  if (object instanceof Error) return error(printer, object, identity);
  const unnamed = identity.name === 'Object' && !identity.tag;
  return braced(printer, object, unnamed ? '' : title(identity, 'Object'));
}

/** @type {Shaper} */
function error(printer, object, identity) {
  const keys = keysOf(printer, object);
  const shape = textual(keys, require('./error.js').errorText(printer, object, identity, keys));
  if (keys.includes('stack') && !getOwnPropertyDescriptor(object, 'stack')?.enumerable) {
    // In V8 it comes first, and stays an accessor when it is set.
    keys.splice(keys.indexOf('stack'), 1);
    shape.items = () => [`[stack]: ${printer.content({ get: () => object.stack, set() {} }, object, identity.level)}`];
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
  const isClass = source.endsWith('[native code]\n}')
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
  return textual(keysOf(printer, fn), text, printer.special(text));
}

/** @type {Shaper} */
function boxed(printer, box, { name, tag, brand }) {
  const value = /** @type {any} */ (globalThis)[brand].prototype.valueOf.call(box);
  const kind = name === brand ? brand : `${brand} (${name ?? 'null prototype'})`;
  const text = `[${kind}: ${printer.primitive(value, (plain) => plain)}]${tag && tag !== name ? ` [${tag}]` : ''}`;
  const keys = keysOf(printer, box).slice(brand === 'String' ? value.length : 0);
  return textual(keys, text, printer.style(text, brand.toLowerCase()));
}

/** A date's or pattern's text, after the name of any subclass. @param {Identity} identity @param {string} text */
function titled(identity, text) {
  const prefix = title(identity, identity.brand);
  return prefix === `${identity.brand} ` ? text : prefix + text;
}

/** @type {Shaper} */
function iterator(printer, object, identity) {
  const { brand, tag, level } = identity;
  const { items, pairs } = previewIterator(object, brand);
  const label = pairs ? brand.replace('Iterator', 'Entries') : brand;
  const prefix = `${tag && tag !== brand ? `[${tag}] ` : ''}[${label}] `;
  return braced(printer, object, prefix, () =>
    some(printer, items, items.length, (item) => (pairs ? printer.pair(item, level) : printer.inner(item, level))),
  );
}

/** @type {Shaper} */
const weak = (printer, object, identity) =>
  braced(printer, object, title(identity, identity.brand), () => [printer.special('<items unknown>')]);

/** QuickJS 2025-04-26 has no `detached`. @param {ArrayBuffer} buffer */
function isDetached(buffer) {
  try {
    new Uint8Array(buffer);
    return false;
  } catch {
    return true;
  }
}

/** @type {Shaper} */
const memory = (printer, buffer, identity) =>
  braced(printer, buffer, title(identity, identity.brand), () => {
    const size = accessors(printer, buffer, ['byteLength'], identity.level);
    if (isDetached(buffer)) return [printer.special('(detached)'), ...size];
    return [`${printer.special('[Uint8Contents]')}: <${hexBytes(new Uint8Array(buffer), printer.mostItems)}>`, ...size];
  });

/** @type {Record<string, Shaper>} */
const SHAPERS = {
  Array(printer, array, identity) {
    const { length } = array;
    const named = identity.name !== 'Array' || identity.tag;
    return {
      open: `${named ? title(identity, 'Array', `(${length})`) : ''}[`,
      close: ']',
      keys: namedKeys(array, printer.options.showHidden),
      items: length ? () => arrayItems(printer, array, identity.level) : undefined,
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
    const items = () => [
      ...some(printer, length ? Uint8Array.prototype.values.call(view) : [], length, (item) => printer.primitive(item)),
      ...(showHidden ? hidden() : []),
    ];
    return {
      open: `${title(identity, kind, `(${length})`)}[`,
      close: ']',
      keys: namedKeys(view, showHidden),
      items: length || showHidden ? items : undefined,
      list: true,
      kind,
    };
  },

  Set(printer, set, identity) {
    const size = setSize(set);
    const items = () =>
      some(printer, Set.prototype.values.call(set), size, (item) => printer.inner(item, identity.level));
    return { ...braced(printer, set, title(identity, 'Set', `(${size})`), size ? items : undefined), kind: 'Set' };
  },

  Map(printer, map, identity) {
    const size = mapSize(map);
    const textOf = (/** @type {unknown[]} */ entry) =>
      entry.map((part) => printer.inner(part, identity.level)).join(' => ');
    const items = () => some(printer, Map.prototype.entries.call(map), size, textOf);
    return { ...braced(printer, map, title(identity, 'Map', `(${size})`), size ? items : undefined), kind: 'Map' };
  },

  Date(printer, date, identity) {
    const { getTime, toISOString } = Date.prototype;
    const text = titled(identity, Number.isNaN(getTime.call(date)) ? 'Invalid Date' : toISOString.call(date));
    return textual(keysOf(printer, date), text, printer.style(text, 'date'));
  },

  RegExp(printer, pattern, identity) {
    const source = RegExp.prototype.toString.call(identity.name === null ? new RegExp(pattern) : pattern);
    const text = titled(identity, printer.style(source, 'regexp'));
    return { ...textual(keysOf(printer, pattern), text), brief: text };
  },

  Promise: (printer, promise, identity) =>
    braced(printer, promise, title(identity, 'Promise'), () => {
      const state = host.promiseState(promise);
      if (state === 0) return [printer.special('<pending>')];
      const result = printer.inner(host.promiseResult(promise), identity.level);
      return [state === 1 ? result : `${printer.special('<rejected>')} ${result}`];
    }),

  DataView: (printer, view, identity) =>
    braced(printer, view, title(identity, 'DataView'), () =>
      accessors(printer, view, ['byteLength', 'byteOffset', 'buffer'], identity.level),
    ),

  Module(printer, module, identity) {
    const names = Object.getOwnPropertyNames(module);
    const textOf = (/** @type {string} */ name) => {
      try {
        void module[name];
      } catch {
        return `${printer.key(name)}: ${printer.special('<uninitialized>')}`;
      }
      return printer.property(module, name, identity.level);
    };
    return {
      open: `${title(identity, 'Module')}{`,
      close: '}',
      keys: [],
      items: () => names.map(textOf),
      kind: 'Module',
    };
  },

  Arguments: (printer, object) => braced(printer, object, '[Arguments] '),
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
  return ((!disguised && brand !== 'Object' && SHAPERS[brand]) || ordinary)(printer, object, identity);
}

module.exports = { previewIterator, shapeOf };
