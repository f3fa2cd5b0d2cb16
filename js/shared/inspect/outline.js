// Tells plain.c about the objects that it can print but not recognise.
const { classOf } = require('native:reflect');

const CUSTOM = Symbol.for('nodejs.util.inspect.custom');
const [LEAF, SET, MAP, OBJECT] = [0, 1, 2, 3];
const { getOwnPropertyDescriptor, getOwnPropertySymbols, getPrototypeOf } = Object;
const { getTime, toISOString } = Date.prototype;
const { forEach } = Map.prototype;

/** A larger collection is cheaper for printer.js, which reads only the start of it. */
const LARGEST = 1000;

/** @typedef {import('native:print').Outline | false} Result */

/** By the engine's class. @type {(((object: any, prototype: object) => Result) | undefined)[]} */
const outliners = [];

/** @template {object} T @param {T} sample @param {(object: T) => Result} outliner */
function forBuiltIn(sample, outliner) {
  const usual = getPrototypeOf(sample);
  outliners[classOf(sample)] = (object, prototype) => prototype === usual && outliner(object);
}

/** An object that is only its text, if it has no properties to list. @param {object} object @param {string} text @returns {Result} */
const leaf = (object, text) =>
  Object.keys(object).length + getOwnPropertySymbols(object).length === 0 && [text, LEAF, 0];

for (const sample of [() => {}, async () => {}]) {
  const kind = sample.constructor.name;
  forBuiltIn(sample, (fn) => {
    const { name } = fn;
    const isClass = getOwnPropertyDescriptor(fn, 'prototype')?.writable === false;
    return typeof name === 'string' && !isClass && leaf(fn, name ? `[${kind}: ${name}]` : `[${kind} (anonymous)]`);
  });
}
forBuiltIn(new Date(0), (date) => !Number.isNaN(getTime.call(date)) && leaf(date, toISOString.call(date)));
forBuiltIn(new Set(), (set) => set.size <= LARGEST && ['Set', SET, set.size, ...set]);
forBuiltIn(new Map(), (map) => {
  /** @type {Result} */
  const outline = map.size <= LARGEST && ['Map', MAP, map.size];
  if (outline) forEach.call(map, (value, key) => outline.push(key, value));
  return outline;
});

outliners[classOf({})] = (object, prototype) => {
  if (Symbol.toStringTag in object || object instanceof Error) return false;
  const Class = getOwnPropertyDescriptor(prototype, 'constructor')?.value;
  const name = typeof Class === 'function' && Class.prototype === prototype && Class.name;
  return Boolean(name) && name !== 'Object' && [name, OBJECT, 0];
};

/** @param {object} object @returns {Result} */
function outline(object) {
  const outliner = outliners[classOf(object)];
  if (!outliner) return false;
  const prototype = getPrototypeOf(object);
  return prototype !== null && !(CUSTOM in object) && outliner(object, prototype);
}

module.exports = { CUSTOM, outline };
