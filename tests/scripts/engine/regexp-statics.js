'use strict';
const names = ['input', '$_', 'lastMatch', '$&', 'lastParen', '$+', 'leftContext', '$`', 'rightContext', "$'"];
for (let i = 1; i <= 9; i++) names.push(`$${i}`);

// Assignment, and a subclass, may be the first to use one.
RegExp.$_ = 'early';
const early = [class extends RegExp {}.input, Object.freeze(RegExp).$9.length];

const actions = {
  exec: () => /(b)(x)?(c)/.exec('abcd'),
  test: () => /(€+)/.test('a€€b'),
  'no groups': () => /b/.test('abc'),
  'last group unmatched': () => /(a)|(b)/.test('a'),
  'ten groups': () => /(a)(b)(c)(d)(e)(f)(g)(h)(i)(j)/.test('abcdefghijkl'),
  'twelve groups': () => /(a)(b)(c)(d)(e)(f)(g)(h)(i)(j)(k)(l)/.test('abcdefghijkl'),
  failure: () => /(a)/.test('bab') && /(x)/.test('y'),
  match: () => 'a1b2c'.match(/(\d)/g),
  matchAll: () => [...'a3b4c'.matchAll(/(?<digit>\d)/g)],
  search: () => 'a5b6c'.search(/(\d)/),
  split: () => 'a,b;c'.split(/([,;])/),
  replace: () => 'a7b8c'.replace(/(\d)/, '-'),
  removal: () => 'a9b0c'.replace(/(\d)/g, ''),
  assignment: () => /(b)/.test('abc') && Object.assign(RegExp, { input: 12, $1: 'x', lastMatch: 'y' }),
  'after assignment': () => /(e)/.test('def'),
};
// Printing may itself match a pattern, so it comes last.
const results = Object.entries(actions).map(([name, action]) => (action(), [name, names.map((each) => RegExp[each])]));
for (const [name, values] of results) console.log(`${name}: ${values.join('|')}`);

console.log(early.join());
console.log('a1b2'.replace(/(\d)/, () => `<${RegExp.$1}>`));
const { get, set, ...flags } = Object.getOwnPropertyDescriptor(RegExp, '$1');
console.log(get.name, set.name, JSON.stringify(flags));
