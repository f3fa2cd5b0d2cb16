// The syntax of selectors. The result is a test for an element.
const { ELEMENT, attribute, elementFrom, findElement, foldsCase, localNameOf, words } = require('../tree/records.js');
const { fail } = require('../tree/rules.js');
const { PSEUDO_CLASSES, nth } = require('./pseudo.js');

/** @typedef {import('../tree/records.js').Rec} Rec */
/** `scope` is what `:scope` means. @typedef {(element: Rec, scope: Rec) => boolean} Test */
/** A compound selector, and the combinator before it. @typedef {{combinator: string, test: Test}} Step */

const ESCAPE = String.raw`\\(?:[\da-fA-F]{1,6}\s?|[^\n\r\f]|$)`;
const NAME = new RegExp(String.raw`(?:--|-?(?:[a-zA-Z_\x80-\uffff]|${ESCAPE}))(?:[\w\x80-\uffff-]|${ESCAPE})*`, 'y');
const STRING = /"((?:[^"\\\n]|\\[^])*)(?:"|$)|'((?:[^'\\\n]|\\[^])*)(?:'|$)/y;
const STEPS = /\s*(?:(odd)|(even)|([+-]?)(\d*)n(?:\s*([+-])\s*(\d+))?|([+-]?\d+))\s*/iy;
/** Attributes of HTML whose values have no case. */
const CASELESS = /^(?:type|method|dir|lang|rel|target|charset|enctype|checked|disabled|selected|readonly|multiple)$/;

/** @type {Partial<Record<string, (value: string, wanted: string) => boolean>>} */
const OPERATORS = {
  '=': (value, wanted) => value === wanted,
  '~=': (value, wanted) => words(value).some((word) => word === wanted),
  '|=': (value, wanted) => value === wanted || value.startsWith(`${wanted}-`),
  '^=': (value, wanted) => wanted !== '' && value.startsWith(wanted),
  '$=': (value, wanted) => wanted !== '' && value.endsWith(wanted),
  '*=': (value, wanted) => wanted !== '' && value.includes(wanted),
};

/** @param {string} text */
const unescaped = (text) =>
  text.replace(/\\(?:([\da-fA-F]{1,6})\s?|\n|([^]))/g, (_, hex, plain = '') => {
    const code = hex && parseInt(hex, 16);
    return hex ? String.fromCodePoint(code && code <= 0x10ffff ? code : 0xfffd) : plain;
  });

/** @param {string} name @returns {(element: Rec) => boolean} */
const hasClass = (name) => (element) => {
  const value = element.attrs && attribute(element, 'class');
  return !!value && (value === name || (value.includes(name) && words(value).some((word) => word === name)));
};

/** @param {Test[]} tests @returns {Test} */
const allOf = (tests) => tests.reduce((a, b) => (element, scope) => a(element, scope) && b(element, scope));
/** @param {Test[]} tests @returns {Test} */
const anyOf = (tests) => tests.reduce((a, b) => (element, scope) => a(element, scope) || b(element, scope));

// How far a failure reaches. Knowing it keeps a long selector from trying every combination of ancestors.
const [MATCHED, NOT_THIS, NO_SIBLING, NO_ANCESTOR] = [0, 1, 2, 3];

/** @param {Step[]} steps @param {number} at @param {Rec} element @param {Rec} scope @returns {number} */
function matchFrom(steps, at, element, scope) {
  const { test, combinator } = steps[at];
  if (!test(element, scope)) return NOT_THIS;
  if (at === 0) return MATCHED;
  const upward = combinator === ' ' || combinator === '>';
  for (let other = /** @type {Rec | null} */ (element); ;) {
    other = upward ? /** @type {Rec} */ (other).parent : elementFrom(other?.prev, 'prev');
    if (other?.type !== ELEMENT) return upward ? NO_ANCESTOR : NO_SIBLING;
    const result = matchFrom(steps, at - 1, other, scope);
    if (result === MATCHED || result === NO_ANCESTOR || combinator === '+') return result;
    if (combinator === '>' || (combinator === '~' && result === NO_SIBLING)) return NO_SIBLING;
  }
}

/** @param {Step[]} steps @returns {Test} */
const chain = (steps) =>
  steps.length === 1
    ? steps[0].test
    : (element, scope) => matchFrom(steps, steps.length - 1, element, scope) === MATCHED;

/** One selector inside `:has()`. @param {Step[]} steps @returns {Test} */
function relative(steps) {
  /** @type {Rec} */
  let anchor;
  const test = chain([{ combinator: '', test: (element) => element === anchor }, ...steps]);
  const sideways = '+~'.includes(steps[0].combinator);
  return (element, scope) => {
    anchor = element;
    const root = sideways ? element.parent : element;
    return !!root && !!findElement(root, (other) => test(other, scope), element);
  };
}

class Parser {
  #text;
  #at = 0;

  /** @param {string} text */
  constructor(text) {
    this.#text = text;
  }

  /** @returns {never} */
  #refuse() {
    return fail('SyntaxError', `'${this.#text}' is not a valid selector.`);
  }

  /** @param {RegExp} form Sticky. */
  #take(form) {
    form.lastIndex = this.#at;
    const match = form.exec(this.#text);
    if (match) this.#at = form.lastIndex;
    return match;
  }

  /** @param {RegExp} form */
  #need(form) {
    return this.#take(form) ?? this.#refuse();
  }

  #name() {
    return unescaped(this.#need(NAME)[0]);
  }

  whole() {
    const test = this.#list();
    this.#need(/\s*$/y);
    return test;
  }

  /** @returns {Test} */
  #list(inHas = false) {
    const tests = [];
    do {
      const steps = [];
      let combinator = inHas ? (this.#take(/\s*([>+~])/y)?.[1] ?? ' ') : ' ';
      do {
        this.#take(/\s*/y);
        steps.push({ combinator, test: this.#compound() });
        combinator = this.#take(/\s*([>+~])/y)?.[1] ?? (this.#take(/\s+(?![\s,)]|$)/y) ? ' ' : '');
      } while (combinator);
      tests.push(inHas ? relative(steps) : chain(steps));
    } while (this.#take(/\s*,/y));
    return anyOf(tests);
  }

  #compound() {
    /** @type {Test[]} */
    const tests = [];
    this.#take(/\*\|/y);
    const tag = this.#take(NAME)?.[0];
    if (tag) {
      const name = unescaped(tag);
      const lower = name.toLowerCase();
      tests.push((element) => element.name === (name === lower || foldsCase(element) ? lower : name));
    } else if (this.#take(/\*/y)) {
      tests.push(() => true);
    }
    for (let mark; (mark = this.#take(/[#.[]|::?/y)?.[0]);) {
      if (mark === '[') {
        tests.push(this.#attribute());
        continue;
      }
      const name = this.#name();
      if (mark === '#') tests.push((element) => attribute(element, 'id') === name);
      else if (mark === '.') tests.push(hasClass(name));
      else tests.push(mark === '::' ? () => false : this.#pseudoClass(name.toLowerCase()));
    }
    return tests.length ? allOf(tests) : this.#refuse();
  }

  /** @returns {Test} */
  #attribute() {
    const anywhere = this.#need(/\s*(\*\|)?/y)[1];
    const name = this.#name();
    const lower = name.toLowerCase();
    const compare = OPERATORS[this.#need(/\s*([~|^$*]?=)?\s*/y)[1]];
    const quoted = compare && this.#take(STRING);
    const wanted = quoted ? unescaped(quoted[1] ?? quoted[2]) : compare ? this.#name() : '';
    const flag = this.#need(/\s*(i?)\s*(?:\]|$)/iy)[1];
    const caseless = CASELESS.test(lower);
    return (element) => {
      const key = name === lower || foldsCase(element) ? lower : name;
      const value = anywhere
        ? element.attrs?.find((attr) => localNameOf(attr) === key)?.value
        : attribute(element, key);
      if (value == null || !compare) return value != null;
      return flag || (caseless && foldsCase(element))
        ? compare(value.toLowerCase(), wanted.toLowerCase())
        : compare(value, wanted);
    };
  }

  /** @param {string} name @returns {Test} */
  #pseudoClass(name) {
    if (!this.#take(/\(/y)) return Object.hasOwn(PSEUDO_CLASSES, name) ? PSEUDO_CLASSES[name] : this.#refuse();
    const test = this.#argument(name);
    this.#need(/\s*(?:\)|$)/y);
    return test;
  }

  /** @param {string} name @returns {Test} */
  #argument(name) {
    if (name === 'is' || name === 'where' || name === 'has') return this.#list(name === 'has');
    if (name === 'not') {
      const test = this.#list();
      return (element, scope) => !test(element, scope);
    }
    const [, last, kind] = /^nth-(last-)?(child|of-type)$/.exec(name) ?? this.#refuse();
    const [, odd, even, sign, step, offsetSign = '', offset = 0, only] = this.#need(STEPS);
    const [a, b] = odd || even ? [2, odd ? 1 : 0] : only ? [0, +only] : [+(sign + (step || 1)), +(offsetSign + offset)];
    return nth(a, b, !!last, kind === 'of-type', kind === 'child' && this.#take(/of\s/iy) ? this.#list() : undefined);
  }
}

/** @param {string} text */
const parseSelectors = (text) => new Parser(text).whole();

module.exports = { parseSelectors, hasClass };
