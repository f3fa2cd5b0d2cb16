// The syntax of selectors.
const native = require('native:selectors');
const { fail } = require('../../exception.js');
const { PSEUDO_CLASSES } = require('./pseudo.js');
const tests = require('./tests.js');

const { ALWAYS, NEVER, allOf, anyOf, hasAttribute, hasClass, hasRelative, hasTag, hasValue, not, nth } = tests;

/** @typedef {import('native:selectors').Test} Test */
/** A compound selector, and the combinator before it. @typedef {{combinator: string, test: Test, id?: string}} Step */
/** Each match is an element with the `id`, or is inside one. @typedef {{test: Test, id?: string}} Selectors */

const ESCAPE = String.raw`\\(?:[\da-fA-F]{1,6}\s?|[^\n\r\f]|$)`;
const NAME = new RegExp(String.raw`(?:--|-?(?:[a-zA-Z_\x80-\uffff]|${ESCAPE}))(?:[\w\x80-\uffff-]|${ESCAPE})*`, 'y');
const TYPE = new RegExp(String.raw`(?:\*\|)?(\*(?!\|)|${NAME.source})`, 'y');
const STRING = /"((?:[^"\\\n]|\\[^])*)(?:"|$)|'((?:[^'\\\n]|\\[^])*)(?:'|$)/y;
const STEPS = /\s*(?:(odd)|(even)|([+-]?)(\d*)n(?:\s*([+-])\s*(\d+))?|([+-]?\d+))\s*/iy;
/** Attributes of HTML whose values have no case. */
const CASELESS = /^(?:type|method|dir|lang|rel|target|charset|enctype|checked|disabled|selected|readonly|multiple)$/i;

/** @type {Record<string, number>} */
const OPERATORS = {
  '=': native.EQUAL,
  '~=': native.WORD,
  '|=': native.DASHED,
  '^=': native.PREFIX,
  '$=': native.SUFFIX,
  '*=': native.INSIDE,
};
/** Where each combinator looks from the element on its right. @type {Record<string, number>} */
const LEFTWARD = { ' ': native.ANCESTOR, '>': native.PARENT, '+': native.PREVIOUS, '~': native.EARLIER };
/** @type {Record<string, number>} */
const RIGHTWARD = { ' ': native.DESCENDANT, '>': native.CHILD, '+': native.NEXT, '~': native.LATER };

/** @param {string} text */
const unescaped = (text) =>
  !text.includes('\\')
    ? text
    : text.replace(/\\(?:([\da-fA-F]{1,6})\s?|\n|([^]))/g, (_, hex, plain = '') => {
        const code = hex && parseInt(hex, 16);
        return hex ? String.fromCodePoint(code && code <= 0x10ffff ? code : 0xfffd) : plain;
      });

/** @param {Step[]} steps */
function chain(steps) {
  let { test } = steps[0];
  for (let i = 1; i < steps.length; i++)
    test = allOf([steps[i].test, hasRelative(LEFTWARD[steps[i].combinator], test)]);
  return test;
}

/** One selector inside `:has()`. @param {Step[]} steps */
const relative = (steps) =>
  steps.reduceRight((rest, { combinator, test }) => hasRelative(RIGHTWARD[combinator], allOf([test, rest])), ALWAYS);

/** The last id that is not followed by a step to the side. @param {Step[]} steps */
const enclosingId = (steps) => steps.findLast(({ id }, i) => id && !'+~'.includes(steps[i + 1]?.combinator ?? '>'))?.id;

class Parser {
  #text;
  #at = 0;
  #depth = 0;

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

  /** What begins a part of a compound selector, if one is next. */
  #mark() {
    const letter = this.#text.charAt(this.#at);
    return this.#text.startsWith('::', this.#at) ? '::' : '#.[:'.includes(letter) ? letter : '';
  }

  get #ended() {
    return this.#at === this.#text.length;
  }

  #name() {
    return unescaped(this.#need(NAME)[0]);
  }

  /** @returns {Selectors} */
  whole() {
    const list = this.#list(false);
    if (!this.#ended) this.#need(/\s*$/y);
    return { test: anyOf(list.map(chain)), id: list.length === 1 ? enclosingId(list[0]) : undefined };
  }

  /** @param {boolean} inHas */
  #list(inHas) {
    const list = [];
    let combinator = ',';
    while (combinator === ',') {
      const steps = [];
      combinator = this.#need(inHas ? /\s*([>+~]?)\s*/y : /\s*/y)[1] || ' ';
      while (combinator && combinator !== ',') {
        steps.push(this.#compound(combinator));
        const found = !this.#ended && this.#take(/\s*([>+~,])\s*|\s+(?![\s)]|$)/y);
        combinator = found ? (found[1] ?? ' ') : '';
      }
      list.push(steps);
    }
    return list;
  }

  /** @returns {Test} */
  #inner() {
    return anyOf(this.#list(false).map(chain));
  }

  /** @param {string} combinator @returns {Step} */
  #compound(combinator) {
    /** @type {Test[]} */
    const parts = [];
    let id;
    const tag = this.#mark() ? undefined : this.#take(TYPE)?.[1];
    if (tag) parts.push(tag === '*' ? ALWAYS : hasTag(unescaped(tag)));
    for (let mark; (mark = this.#mark());) {
      this.#at += mark.length;
      if (mark === '[') {
        parts.push(this.#attribute());
        continue;
      }
      const name = this.#name();
      if (mark === '#') parts.push(hasValue('id', (id = name)));
      else if (mark === '.') parts.push(hasClass(name));
      else parts.push(mark === '::' ? NEVER : this.#pseudoClass(name.toLowerCase()));
    }
    return parts.length ? { combinator, test: allOf(parts), id } : this.#refuse();
  }

  #attribute() {
    const anywhere = this.#need(/\s*(\*\|)?/y)[1] ? native.OTHER_NAME : 0;
    const name = this.#name();
    const operator = this.#need(/\s*([~|^$*]?=)?\s*/y)[1];
    const quoted = operator && this.#take(STRING);
    const wanted = quoted ? unescaped(quoted[1] ?? quoted[2]) : operator ? this.#name() : '';
    const flag = this.#need(/\s*(i?)\s*(?:\]|$)/iy)[1];
    const caseless = flag ? native.CASELESS : CASELESS.test(name) ? native.CASELESS_IN_HTML : 0;
    if (operator === '~=' && /[\t\n\f\r ]/.test(wanted)) return NEVER;
    return hasAttribute(name, operator ? OPERATORS[operator] : native.PRESENT, wanted, anywhere | caseless);
  }

  /** @param {string} name @returns {Test} */
  #pseudoClass(name) {
    if (!this.#take(/\(/y)) return Object.hasOwn(PSEUDO_CLASSES, name) ? PSEUDO_CLASSES[name] : this.#refuse();
    native.checkDepth(++this.#depth);
    const test = this.#argument(name);
    this.#depth--;
    this.#need(/\s*(?:\)|$)/y);
    return test;
  }

  /** @param {string} name @returns {Test} */
  #argument(name) {
    if (name === 'is' || name === 'where') return this.#inner();
    if (name === 'not') return not(this.#inner());
    if (name === 'has') return anyOf(this.#list(true).map(relative));
    const [, last, kind] = /^nth-(last-)?(child|of-type)$/.exec(name) ?? this.#refuse();
    const [, odd, even, sign, step, offsetSign = '', offset = 0, only] = this.#need(STEPS);
    const [a, b] = odd || even ? [2, odd ? 1 : 0] : only ? [0, +only] : [+(sign + (step || 1)), +(offsetSign + offset)];
    return nth(a, b, !!last, kind === 'of-type', kind === 'child' && this.#take(/of\s/iy) ? this.#inner() : undefined);
  }
}

/** @param {string} text */
const parseSelectors = (text) => new Parser(text).whole();

module.exports = { parseSelectors };
