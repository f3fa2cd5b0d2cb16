// What js/host/intl.c forwards to: the members of Intl, and the methods of the language that depend on a locale.
// The modules of this folder are loaded anew into each realm, so they use none from outside it.

const { getTime } = Date.prototype;
const numberOf = Number.prototype.valueOf;
const bigintOf = BigInt.prototype.valueOf;
const typedArrays = Object.getPrototypeOf(Uint8Array.prototype);
const checkTypedArray = typedArrays.keys;
const typedLength = /** @type {() => number} */ (Object.getOwnPropertyDescriptor(typedArrays, 'length')?.get);

/** @type {typeof import('native:intl')} */
let native;

/**
 * Remembers what `open` gave for the last call that had no options, so that a loop does not read them each time.
 * @template T @param {(locales: unknown, options: unknown) => T} open
 * @returns {(locales: unknown, options: unknown, setting?: string) => T} `setting` is anything else that matters
 */
function remembering(open) {
  /** @type {Map<unknown, T>} */
  const known = new Map();
  /** @type {string | undefined} */
  let knownSetting;
  return (locales, options, setting) => {
    native ??= require('native:intl');
    if (options !== undefined || (locales !== undefined && typeof locales !== 'string')) return open(locales, options);
    if (setting !== knownSetting || known.size > 64) known.clear();
    knownSetting = setting;
    let value = known.get(locales);
    if (!value) known.set(locales, (value = open(locales, options)));
    return value;
  };
}

/** The arrays that are being joined. One that contains itself is empty there. @type {object[]} */
const joining = [];

/** @param {any} list @param {number} length @param {unknown} locales @param {unknown} options */
function join(list, length, locales, options) {
  if (joining.includes(list)) return '';
  joining.push(list);
  try {
    let text = '';
    for (let i = 0; i < length; i++) {
      const item = list[i];
      if (i) text += ',';
      if (item !== undefined && item !== null) text += `${item.toLocaleString(locales, options)}`;
    }
    return text;
  } finally {
    joining.pop();
  }
}

/** @param {unknown} receiver @param {string} method */
function present(receiver, method) {
  if (receiver === undefined || receiver === null) throw new TypeError(`${method} called on null or undefined`);
  return receiver;
}

/** @param {string} type @param {(receiver: any) => number | string} valueOf */
function numberMethod(type, valueOf) {
  const open = remembering(
    (locales, options) =>
      require('./NumberFormat.js').readFormat(locales, options, `${type}.prototype.toLocaleString`).formatter.numbers,
  );
  /** @this {unknown} @param {unknown} locales @param {unknown} options */
  return function (locales, options) {
    const value = valueOf(this);
    const numbers = open(locales, options);
    return native.formatNumber(numbers, value, false);
  };
}

/** @param {string} name @param {'any' | 'date' | 'time'} required @param {string} defaults */
function dateMethod(name, required, defaults) {
  const open = remembering((locales, options) => {
    const { formatterFor, readRequest } = require('./DateTimeFormat.js');
    return formatterFor(readRequest(locales, options, `Date.prototype.${name}`, required, defaults));
  });
  /** @this {Date} @param {unknown} locales @param {unknown} options */
  return function (locales, options) {
    const time = getTime.call(this);
    if (Number.isNaN(time)) return 'Invalid Date';
    return open(locales, options, (native ??= require('native:intl')).zoneSetting()).format(time);
  };
}

/** @param {boolean} upper */
function caseMethod(upper) {
  const { toLowerCase, toUpperCase } = String.prototype;
  /** @this {unknown} @param {unknown} locales */
  return function (locales) {
    const text = `${present(this, `String.prototype.toLocale${upper ? 'Upper' : 'Lower'}Case`)}`;
    const { defaultLocale, requestedLocales } = require('./resolve.js');
    const language = (requestedLocales(locales)[0] ?? defaultLocale()).split('-')[0];
    // Only these have rules of their own.
    if (['az', 'el', 'lt', 'tr'].includes(language)) return require('native:intl').changeCase(text, language, upper);
    return (upper ? toUpperCase : toLowerCase).call(text);
  };
}

const comparerFor = remembering((locales) => require('./Collator.js').comparerWith(locales, Object.create(null)));

/** In the order of the places in js/host/intl.c. @type {unknown[]} */
const entry = [
  (/** @type {string} */ name) => require(`./${name}.js`)[name],
  (/** @type {unknown} */ locales) => require('./resolve.js').requestedLocales(locales),
  (/** @type {unknown} */ key) => require('./supported-values.js').supportedValuesOf(key),
  /** @this {unknown} @param {unknown} locales @param {unknown} options */
  function (locales, options) {
    const list = Object(present(this, 'Array.prototype.toLocaleString'));
    return join(list, Math.trunc(+list.length), locales, options);
  },
  /** @this {unknown} @param {unknown} locales @param {unknown} options */
  function (locales, options) {
    checkTypedArray.call(this);
    return join(this, typedLength.call(this), locales, options);
  },
  numberMethod('Number', (receiver) => numberOf.call(receiver)),
  numberMethod('BigInt', (receiver) => `${bigintOf.call(receiver)}`),
  dateMethod('toLocaleString', 'any', 'yMdjms'),
  dateMethod('toLocaleDateString', 'date', 'yMd'),
  dateMethod('toLocaleTimeString', 'time', 'jms'),
  caseMethod(false),
  caseMethod(true),
  /** @this {unknown} @param {unknown} that @param {unknown} locales @param {unknown} options */
  function (that, locales, options) {
    const a = `${present(this, 'String.prototype.localeCompare')}`;
    const b = `${that}`;
    if (options !== undefined) return require('./Collator.js').comparerWith(locales, options)(a, b);
    const compare = comparerFor(locales, options);
    if (locales === undefined || typeof locales === 'string') entry.splice(-2, 2, locales, compare);
    return compare(a, b);
  },
  // The last locale and its function. NaN equals none.
  NaN,
  undefined,
];

module.exports = entry;
