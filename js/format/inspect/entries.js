// What stands between an object's brackets: its items, then its properties.
const { width } = require('native:print');
const { ownKeys, ownValue } = require('native:reflect');
const { layOut } = require('./layout.js');
const { keyText } = require('./primitives.js');
const { lineBreak, remainder } = require('./text.js');

const { getOwnPropertyDescriptor } = Object;

/** How much further in than its object a value stands. With `compact: true`, a property's stands one more. */
const STEP = 2;
const TIGHT_STEP = 3;
const PAIR = Object.setPrototypeOf({ open: '[' }, null);

/** @param {PropertyDescriptor} property */
const isAccessor = (property) => !Object.hasOwn(property, 'value') && Boolean(property.get || property.set);

/**
 * `key: value`, of an object at this level.
 * @param {Printer} printer @param {any} holder @param {string | symbol} key @param {object} receiver @param {number} level
 */
function propertyText(printer, holder, key, receiver, level, step = printer.tight ? TIGHT_STEP : STEP) {
  let label = keyText(printer, key);
  let value = ownValue(holder, key, false);
  if (value === undefined) {
    const property = getOwnPropertyDescriptor(holder, key) ?? { value: holder[key], enumerable: true };
    if (!property.enumerable) label = `[${label}]`;
    if (isAccessor(property)) return `${label}: ${printer.accessor(property.get, property.set, receiver, level)}`;
    value = property.value;
  }
  const text = printer.value(value, level + 1, step);
  if (step === TIGHT_STEP && width(text) > printer.breakLength)
    return `${label}:${lineBreak(printer.indent + TIGHT_STEP)}${text}`;
  return `${label}: ${text}`;
}

/** @param {Printer} printer @param {any} array @param {number} level @param {number} namedCount Its keys that are no indices. */
function arrayEntries(printer, array, level, namedCount) {
  const { length } = array;
  const entries = [];
  let at = 0;
  /** Listed at the first hole, since a sparse array may be too long to step through. */
  let keys;
  for (let cursor = 0; at < length && entries.length < printer.maxItems;) {
    const value = ownValue(array, at, true);
    const property = value === undefined ? getOwnPropertyDescriptor(array, at) : undefined;
    if (value !== undefined || property) {
      if (property && isAccessor(property)) entries.push(printer.accessor(property.get, property.set, array, level));
      else entries.push(printer.value(value, level + 1, STEP));
      at++;
      continue;
    }
    keys ??= ownKeys(array, printer.options.showHidden);
    while (cursor < keys.length - namedCount && Number(keys[cursor]) <= at) cursor++;
    const holes = (cursor < keys.length - namedCount ? Number(keys[cursor]) : length) - at;
    entries.push(printer.style(`<${holes} empty item${holes > 1 ? 's' : ''}>`, 'undefined'));
    at += holes;
  }
  if (at < length) entries.push(remainder(length - at, 'item'));
  return entries;
}

/** `[ key, value ]`, from an iterator. @param {Printer} printer @param {any} pair @param {number} level */
function pairText(printer, pair, level) {
  printer.indent += STEP;
  const parts = [printer.value(pair[0], level + 1), printer.value(pair[1], level + 1)];
  const text = layOut(printer, parts, PAIR, level);
  printer.indent -= STEP;
  return text;
}

/** @param {Printer} printer @param {Shape} shape @param {number} level */
function valueEntries(printer, { values = [], keyed, paired, more = 0 }, level) {
  const entries = [];
  for (let i = 0; i < values.length; i++) {
    const text = paired ? pairText(printer, values[i], level) : printer.inner(values[i], level);
    entries.push(keyed ? `${text} => ${printer.inner(values[++i], level)}` : text);
  }
  if (more > 0) entries.push(remainder(more, 'item'));
  return entries;
}

/**
 * @param {Printer} printer @param {object} object @param {object} receiver @param {Shape} shape
 * @param {(string | symbol)[]} keys @param {number} level
 */
function entriesOf(printer, object, receiver, shape, keys, level) {
  /** @type {string[]} */
  let entries = [];
  if (shape.indexed) entries = arrayEntries(printer, object, level, keys.length);
  else if (shape.values) entries = valueEntries(printer, shape, level);
  if (shape.items) entries = entries.concat(shape.items());
  const step = shape.list ? STEP : undefined;
  for (let i = 0; i < keys.length; i++) entries.push(propertyText(printer, object, keys[i], receiver, level, step));
  if (shape.inherited) entries = entries.concat(shape.inherited);

  const { sorted } = printer.options;
  // The items of a list keep their order.
  const count = !sorted ? 0 : shape.list ? keys.length : entries.length;
  if (count > 1) entries = entries.concat(entries.splice(-count).sort(sorted === true ? undefined : sorted));
  return entries;
}

module.exports = { entriesOf, propertyText, valueEntries };
