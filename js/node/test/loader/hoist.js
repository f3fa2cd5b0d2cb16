// Makes `jest.mock()` and `vi.mock()` run before the imports above them. Each becomes a function declaration, which
// the language itself hoists, so no line moves.
const { NAME } = require('./syntax.js');

/** @typedef {import('./syntax.js').Syntax} Syntax */
/**
 * @typedef {object} Hoisted
 * @property {string[]} functions To call first, in this order.
 * @property {string[]} variables To declare for them.
 * @property {string} tail Further functions, for the end of the file.
 */

const JEST_CALLS = /^(?:mock|unmock|deepUnmock|enableAutomock|disableAutomock)$/;
const VITEST_CALLS = /^(?:mock|unmock|hoisted)$/;
const DECLARES = /^(?:const|let|var)$/;
const CONSTANT_WORD = /^(?:true|false|null|undefined|NaN|Infinity)$/;

/** The last token of a statement that is only such calls on this name. @param {Syntax} syntax @param {number} index @param {RegExp} calls */
function endOfCalls(syntax, index, calls) {
  let at = index + 1;
  while (syntax.at(at) === '.' && calls.test(syntax.at(at + 1)) && syntax.at(at + 2) === '(') at = syntax.after(at + 2);
  return at > index + 1 && at === syntax.afterExpression(index) && syntax.at(at) !== ',' ? at - 1 : undefined;
}

/** Turns tokens into the body of a function. @param {Syntax} syntax @param {number} first @param {number} last */
function wrap(syntax, first, last) {
  const name = `$h${first}`;
  const head = `;${syntax.words.slice(first, last).includes('await') ? 'async ' : ''}function ${name}(){(`;
  if (DECLARES.test(syntax.at(first))) syntax.replace(first, first, head);
  else syntax.prepend(first, head);
  syntax.append(last, ')}');
  return name;
}

/** Whether evaluating these tokens needs nothing else: a literal, or a function. @param {Syntax} syntax @param {number} first @param {number} end */
function isConstant(syntax, first, end) {
  const start = syntax.at(first) === 'async' ? first + 1 : first;
  if (syntax.at(syntax.after(start)) === '=>') return true;
  if (syntax.at(start) === 'function') return syntax.at(end - 1) === '}';
  for (let at = first; at < end; at++) {
    const word = syntax.at(at);
    if (word === ':' && /^(?:\(|function|async)$/.test(syntax.at(at + 1))) {
      const next = syntax.afterExpression(at + 1);
      if (!isConstant(syntax, at + 1, next)) return false;
      at = next;
    } else if (NAME.test(word) && !CONSTANT_WORD.test(word) && syntax.at(at + 1) !== ':') return false;
  }
  return true;
}

/** As Babel does, takes along the constants that the factories name. @param {Syntax} syntax @param {Set<string>} named @param {Hoisted} hoisted */
function hoistConstants(syntax, named, hoisted) {
  for (let at = 0; at < syntax.words.length; at = syntax.after(at)) {
    if (!syntax.is(at, 'const') || !named.has(syntax.at(at + 1)) || syntax.at(at + 2) !== '=') continue;
    const end = syntax.afterExpression(at + 3);
    if (!syntax.beginsStatement(at) || syntax.at(end) === ',' || !isConstant(syntax, at + 3, end)) continue;
    hoisted.variables.push(syntax.at(at + 1));
    hoisted.functions.unshift(wrap(syntax, at, end - 1));
  }
}

/** Jest hoists to the top of each block. @param {Syntax} syntax @returns {Hoisted} */
function hoistForJest(syntax) {
  /** @type {Hoisted} */
  const hoisted = { functions: [], variables: [], tail: '' };
  /** @type {Set<string>} */
  const named = new Set();
  /** @type {[first: number, last: number][]} */
  const found = [];
  syntax.words.forEach((word, index) => {
    const last = word === 'jest' && syntax.beginsStatement(index) && endOfCalls(syntax, index, JEST_CALLS);
    if (last) found.push([index, last]);
  });
  for (const [first, last] of found) {
    const block = syntax.parent[first];
    if (block >= 0) syntax.append(block, `$h${first}();`);
    else for (const word of syntax.words.slice(first, last)) named.add(word);
  }
  for (const [first, last] of found) {
    // A `const { jest } = require(…)` has not run by then.
    syntax.replace(first, first, `;function $h${first}(){$mocker`);
    syntax.append(last, '}');
    if (syntax.parent[first] < 0) hoisted.functions.push(`$h${first}`);
  }
  hoistConstants(syntax, named, hoisted);
  return hoisted;
}

/** Vitest hoists to the top of the file, from any depth. @param {Syntax} syntax @returns {Hoisted} */
function hoistForVitest(syntax) {
  /** @type {Hoisted} */
  const hoisted = { functions: [], variables: [], tail: '' };
  syntax.words.forEach((word, index) => {
    if ((word !== 'vi' && word !== 'vitest') || !syntax.is(index + 1, '.') || !syntax.isFree(index)) return;
    // `vi.mock(import('./a'))` only names the module.
    const namesModule = /^(?:mock|unmock|doMock|doUnmock)$/.test(syntax.at(index + 2));
    const argument = syntax.at(index + 4) === 'await' ? index + 5 : index + 4;
    if (namesModule && syntax.is(argument, 'import', '(')) syntax.replace(index + 4, argument);

    const last = endOfCalls(syntax, index, VITEST_CALLS);
    let first = syntax.at(index - 1) === 'await' ? index - 1 : index;
    const isDeclared = syntax.at(first - 1) === '=';
    if (isDeclared) first = (syntax.partner[first - 2] ?? first - 2) - 1;
    if (!last || (isDeclared && !DECLARES.test(syntax.at(first))) || !syntax.beginsStatement(first)) return;
    if (syntax.parent[first] < 0) {
      if (isDeclared) hoisted.variables.push(...syntax.namesIn(first + 1));
      hoisted.functions.push(wrap(syntax, first, last));
    } else if (namesModule) {
      const request = syntax.is(argument, 'import') ? argument + 1 : argument;
      const rest = syntax.text(request, last).replace(/\bimport(?=\s*\(|\.meta)/g, '$impor');
      hoisted.tail += `\nfunction $h${first}(){${syntax.text(index, index + 3)}${rest}}`;
      hoisted.functions.push(`$h${first}`);
      syntax.replace(first, last, ';');
    }
  });
  return hoisted;
}

/** For files in which nothing is hoisted. */
const NO_MOCKER = { name: '$none', hoist: () => ({ functions: [], variables: [], tail: '' }) };

module.exports = { NO_MOCKER, hoistForJest, hoistForVitest };
