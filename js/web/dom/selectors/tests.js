// The tests that selectors and searches are made of.
const native = require('native:selectors');
const { lowerAscii } = require('../tree/rules.js');

const { newTest } = native;

/** @typedef {import('native:selectors').Test} Test */

/** @param {Test[]} tests */
const allOf = (tests) => (tests.length === 1 ? tests[0] : newTest(native.ALL, tests, 0));
/** @param {Test[]} tests */
const anyOf = (tests) => (tests.length === 1 ? tests[0] : newTest(native.ANY, tests, 0));
/** @param {Test} test */
const not = (test) => newTest(native.NOT, [test], 0);
const [ALWAYS, NEVER] = [allOf([]), anyOf([])];

/** @param {string} name */
const hasTag = (name, flags = 0) => newTest(native.TAG, [], flags, name, lowerAscii(name));
/** @param {string} names With spaces between. */
const hasAnyTag = (names) => anyOf(names.split(' ').map((name) => hasTag(name)));
/** @param {string} name @param {number} kind @param {string} wanted */
const hasAttribute = (name, kind, wanted, flags = 0) => newTest(kind, [], flags, name, lowerAscii(name), wanted);
/** @param {string} name @param {string} value */
const hasValue = (name, value) => hasAttribute(name, native.EQUAL, value);
/** @param {string} name */
const hasClass = (name) => (/[\t\n\f\r ]/.test(name) ? NEVER : hasAttribute('class', native.WORD, name));

/** @param {number} kind @param {Test} test */
const hasRelative = (kind, test) => newTest(kind, [test], 0);

/** The test for `an+b`. @param {number} a @param {number} b @param {boolean} fromEnd @param {boolean} ofType */
const nth = (a, b, fromEnd, ofType, among = ALWAYS) =>
  newTest(fromEnd ? native.NTH_LAST : native.NTH, [among], ofType ? native.OF_TYPE : 0, a, b);

/** @param {(element: import('native:records').Rec, scope: import('native:records').Rec) => unknown} test */
const calling = (test) => newTest(native.CALL, [], 0, test);

module.exports = {
  ALWAYS,
  NEVER,
  allOf,
  anyOf,
  not,
  hasTag,
  hasAnyTag,
  hasAttribute,
  hasValue,
  hasClass,
  hasRelative,
  nth,
  calling,
};
