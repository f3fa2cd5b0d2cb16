// A value as text that is the same in every engine. It calls no getter and no method of the value.
'use strict';

const LONGEST = 80;
const DEEPEST = 3;

function showString(text) {
  const escape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const quote = (part) => `'${part.replace(/[^ -~]/g, escape)}'`;
  if (text.length <= LONGEST) return quote(text);
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
  return `${quote(text.slice(0, 30))}...(${text.length} long, hash ${hash})`;
}

/** `names` has the objects that are shown by a name alone. */
function show(value, names, depth = 0) {
  if (typeof value === 'string') return showString(value);
  if (typeof value === 'bigint') return `${showString(String(value)).replaceAll("'", '')}n`;
  if (Object(value) !== value) return Object.is(value, -0) ? '-0' : String(value);
  if (names.has(value)) return names.get(value);
  if (value === globalThis) return 'globalThis';
  if (depth === DEEPEST) return '...';

  const inner = (part) => show(part, names, depth + 1);
  function property(key) {
    const found = Object.getOwnPropertyDescriptor(value, key);
    return found && 'value' in found ? inner(found.value) : found ? 'accessor' : 'none';
  }
  if (typeof value === 'function') return `function(${property('name')}, ${property('length')})`;
  if (value instanceof Error) {
    return (
      value.name + ['errors', 'error', 'suppressed'].map((key) => (key in value ? ` ${property(key)}` : '')).join('')
    );
  }
  if (value instanceof Promise) return 'Promise';
  if (value instanceof Date) return `Date(${value.getTime()})`;
  if (value instanceof RegExp) return `RegExp(${inner(value.source)}, '${value.flags}', ${property('lastIndex')})`;
  if (value instanceof Map || value instanceof Set) return `${value[Symbol.toStringTag]}${inner([...value])}`;

  const keys = Reflect.ownKeys(value);
  const hidden = (key) => (Object.prototype.propertyIsEnumerable.call(value, key) ? '' : '~');
  const parts = keys
    .slice(0, LONGEST)
    .map((key) => `${hidden(key)}${inner(key).replaceAll("'", '')}: ${property(key)}`);
  const kind = ArrayBuffer.isView(value) ? value[Symbol.toStringTag] : Object.getPrototypeOf(value) ? '' : 'null';
  return Array.isArray(value) ? `[${parts.join(', ')}]` : `${kind}{${parts.join(', ')}}`;
}

module.exports = show;
