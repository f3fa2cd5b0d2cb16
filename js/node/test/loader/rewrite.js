// Turns a module into a function, so that a test can replace what it imports and exports. Every line keeps its number.
//
// An ES module becomes a generator inside `with (imports)`, which keeps its imports live without a look at any scope.
// Its first step yields a getter for each export, and the hoisted calls. It then yields once at each import.
const { tokenizeCommonJs, tokenizeModule } = require('native:tokens');
const { stringOf } = require('../../../modules/imports.js');
const { Syntax } = require('./syntax.js');

/**
 * @typedef {object} Import
 * @property {string} request
 * @property {[local: string, imported: string][]} bindings `*` stands for the namespace.
 * @property {[exported: string, imported: string][]} passedOn
 * @property {boolean} passesAll
 *
 * @typedef {object} Rewritten
 * @property {string} head One line, to go before line 1.
 * @property {string} body
 * @property {Import[]} [imports] Only an ES module has these.
 * @property {string[]} [exports] The names for its getters.
 * @property {string[]} [members] Exported variables that live in `exports` alone.
 * @property {string[]} [fixed] Exports that are never assigned again.
 *
 * @typedef {{name: string, hoist(syntax: Syntax): import('./hoist.js').Hoisted}} Mocker `name` is `jest` or `vi`.
 */

/** As long as `export default`, and as `import`. */
const [DEFAULT, IMPORT] = ['_default_', '$impor'];

/** @param {string} word */
const nameOf = (word) => stringOf(word) ?? word;

/** The pairs of `{ a, b as c }`, each with its new name first. @param {Syntax} syntax @param {number} index */
function pairsIn(syntax, index) {
  /** @type {[string, string][]} */
  const pairs = [];
  for (let at = index + 1; at < syntax.partner[index]; at += 2) {
    const old = nameOf(syntax.at(at));
    if (syntax.at(at + 1) === 'as') at += 2;
    pairs.push([nameOf(syntax.at(at)), old]);
  }
  return pairs;
}

/** Reads an `import`, or an `export … from`, and leaves a `yield` in its place. @param {Syntax} syntax @param {number} first @returns {Import} */
function takeImport(syntax, first) {
  /** @type {[string, string][]} */
  const pairs = [];
  let passesAll = false;
  let at = first + 1;
  for (; stringOf(syntax.at(at)) === undefined; at = syntax.after(at)) {
    const word = syntax.at(at);
    if (word === '{') pairs.push(...pairsIn(syntax, at));
    else if (syntax.is(at, '*', 'as')) pairs.push([nameOf(syntax.at((at += 2))), '*']);
    else if (word === '*') passesAll = true;
    else if (at === first + 1) pairs.push([word, 'default']);
  }
  const hasAttributes = /^(?:with|assert)$/.test(syntax.at(at + 1)) && syntax.at(at + 2) === '{';
  syntax.replace(first, hasAttributes ? syntax.partner[at + 2] : at, 'yield;');
  const [bindings, passedOn] = syntax.at(first) === 'import' ? [pairs, []] : [[], pairs];
  return { request: nameOf(syntax.at(at)), bindings, passedOn, passesAll };
}

/** The names that a `const`, `let` or `var` declares. @param {Syntax} syntax @param {number} at */
function variablesOf(syntax, at) {
  const names = [];
  do {
    names.push(...syntax.namesIn(++at));
    at = syntax.after(at);
    if (syntax.at(at) === '=') at = syntax.afterExpression(at + 1);
  } while (syntax.at(at) === ',');
  return names;
}

/** Reads any other `export`, and returns each exported name with its local one. @param {Syntax} syntax @param {number} first @returns {[string, string][]} */
function takeExport(syntax, first) {
  if (syntax.at(first + 1) === '{') {
    syntax.replace(first, syntax.partner[first + 1], ';');
    return pairsIn(syntax, first + 1);
  }
  const isDefault = syntax.at(first + 1) === 'default';
  let at = first + (isDefault ? 2 : 1);
  if (syntax.is(at, 'async', 'function')) at++;
  const isDeclaration = /^(?:function|class)$/.test(syntax.at(at));
  const name = syntax.at(syntax.at(at + 1) === '*' ? at + 2 : at + 1);
  if (isDeclaration && !/^(?:[({]|extends)$/.test(name)) {
    syntax.replace(first, isDefault ? first + 1 : first, ';');
    return [[isDefault ? 'default' : name, name]];
  }
  if (isDefault) {
    if (isDeclaration) syntax.append(syntax.at(at + 1) === '*' ? at + 1 : at, ` ${DEFAULT}`);
    syntax.replace(first, first + 1, isDeclaration ? ';' : `let ${DEFAULT}=`);
    return [['default', DEFAULT]];
  }
  syntax.replace(first, first, ';');
  return variablesOf(syntax, at).map((each) => [each, each]);
}

/**
 * The TypeScript compiler turns `export const a = 1` into `exports.a = 1`, so a spy on `a` is also called from inside the
 * module. This leaves the assignments of such a statement, and returns their names.
 * @param {Syntax} syntax
 * @param {number} first
 */
function takeMembers(syntax, first) {
  if (!/^(?:const|let|var)$/.test(syntax.at(first + 1))) return undefined;
  syntax.replace(first, first + 1, ';0,');
  return variablesOf(syntax, first + 1);
}

/** Whether anything but its `const` assigns to this name. @param {Syntax} syntax @param {string} name */
const isAssigned = (syntax, name) =>
  syntax.words.some(
    (word, at) =>
      word === name && /^(?:\|\||&&|\?\?)?=$/.test(syntax.at(at + 1)) && !/^(?:const|\.)$/.test(syntax.at(at - 1)),
  );

/** Gives `import()` and `import.meta` to the loader. @param {Syntax} syntax */
function redirectImport(syntax) {
  syntax.words.forEach((word, at) => {
    if (word !== 'import' || !syntax.isFree(at)) return;
    const isMethod = syntax.at(syntax.after(at + 1)) === '{';
    if (syntax.is(at + 1, '.', 'meta') || (syntax.is(at + 1, '(') && !isMethod)) syntax.replace(at, at, IMPORT);
  });
}

/** The source of the function that takes what a file is given. @param {Mocker} mocker */
const opening = ({ name }) =>
  `(function (exports, require, module, __filename, __dirname, ${name}, $mocker, ${IMPORT}, $imports) {`;

/** @param {string[]} variables */
const declare = (variables) => (variables.length ? `var ${variables};` : '');

/** Throws a SyntaxError if it is not CommonJS. @param {string} source @param {Mocker} mocker @returns {Rewritten} */
function rewriteCommonJs(source, mocker) {
  const syntax = new Syntax(source, tokenizeCommonJs(source));
  const { functions, variables, tail } = mocker.hoist(syntax);
  redirectImport(syntax);
  const strict = stringOf(syntax.at(0)) === 'use strict' ? "'use strict';" : '';
  const calls = functions.map((name) => `${name}();`).join('');
  // A function of its own lets the file declare `jest` again.
  const head = `${opening(mocker)} return (function () {${strict}${declare(variables)}${calls}`;
  return { head, body: `${syntax}${tail}\n}).call(this)})` };
}

/** @param {string} source @param {Mocker} mocker @param {boolean} mayAwait @param {boolean} likeTsc @returns {Rewritten} */
function rewriteModule(source, mocker, mayAwait, likeTsc) {
  const syntax = new Syntax(source, tokenizeModule(source));
  const { functions, variables, tail } = mocker.hoist(syntax);
  redirectImport(syntax);
  /** @type {[Import[], [string, string][], string[]]} */
  const [imports, exported, members] = [[], [], []];
  for (let at = 0; at < syntax.words.length; at = syntax.after(at)) {
    const [word, next] = [syntax.at(at), syntax.at(at + 1)];
    if ((word !== 'import' && word !== 'export') || !syntax.isFree(at) || next === '(' || next === '.') continue;
    const end = syntax.after(at + 1);
    const hasSource = next === '*' || (next === '{' && syntax.at(end) === 'from');
    const names = likeTsc && word === 'export' && takeMembers(syntax, at);
    if (names) members.push(...names);
    else if (word === 'import' || hasSource) imports.push(takeImport(syntax, at));
    else exported.push(...takeExport(syntax, at));
  }
  const getters = exported.map(([, local]) => `() => ${local}`);
  const generator = `${mayAwait ? 'async ' : ''}function* () {'use strict';${declare(variables)}`;
  return {
    head: `${opening(mocker)} with ($imports) return (${generator} yield [[${getters}], [${functions}]];`,
    body: `${syntax}${tail}\n})()})`,
    imports,
    exports: exported.map(([name]) => name),
    members,
    fixed: likeTsc
      ? exported.filter(([, local]) => local === DEFAULT || !isAssigned(syntax, local)).map(([name]) => name)
      : [],
  };
}

module.exports = { rewriteCommonJs, rewriteModule };
