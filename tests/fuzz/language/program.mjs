// Builds a random program from tables of statements and expressions. A row of a table is
// [weight, make(program, scope), allowed(scope)]. A statement is a list of lines, and an expression is one line that
// needs no more parentheses.
import { Dice } from '../random.mjs';
import { FUNCTIONS, Scope, VALUES } from './scope.mjs';

const DEEPEST = 7;

export const indent = (lines) => lines.map((line) => `  ${line}`);
export const wrap = (opening, lines, closing = '}') => [opening, ...indent(lines), closing];

/** V8 evaluates a pattern's first target before it finds that there is nothing to take apart, so that must not show. */
const isQuiet = (target) => /^\w$|^o\.\w$/.test(target);

export class Program extends Dice {
  #labels = 0;
  #nesting = 0;

  /** `declarations` and `functions` are the keywords that declare a value and a function. */
  constructor(
    dice,
    { statements, expressions, declarations = ['let', 'let', 'let', 'const', 'const', 'class'], functions },
  ) {
    super(dice.random);
    // Each program has its own taste, so that rare features meet each other.
    const skew = (rows) => rows.map(([weight, ...rest]) => [weight * this.pick([0.1, 1, 1, 3]), ...rest]);
    this.tables = { statements: skew(statements), expressions: skew(expressions), declarations, functions };
    this.budget = this.between(15, 60);
  }

  label = () => ++this.#labels;
  key = () => this.word('x y z');
  literal = () => this.word(`0 1 2 3 4 5 7 (-1) 1.5 'x' 'y' 'ab' '' true false null undefined`);

  #from(rows, scope) {
    return this.weighted(rows.filter(([, , allowed]) => !allowed || allowed(scope)))[1](this, scope);
  }

  #nameExcept(isBad, names) {
    const good = names.filter((name) => !isBad(name));
    return this.pick(good.length && this.chance(0.93) ? good : names);
  }

  readable = (scope, names = VALUES) => this.#nameExcept((name) => scope.isPending(name), names);
  writable = (scope) => this.#nameExcept((name) => scope.isPending(name) || scope.isConstant(name), VALUES);
  someOf = (names, odds) => names.filter(() => this.chance(odds)).sort(() => this.random() - 0.5);

  expression(scope) {
    if (this.chance(this.#nesting * 0.25 + 0.15)) return this.chance(0.55) ? this.readable(scope) : this.literal();
    this.#nesting++;
    const text = this.#from(this.tables.expressions, scope);
    this.#nesting--;
    return text;
  }

  list = (scope, least, most) => this.several(least, most, () => this.expression(scope)).join(', ');

  arguments(scope) {
    return this.several(0, 3, () => (this.chance(0.12) ? `...${this.iterable(scope)}` : this.expression(scope))).join(
      ', ',
    );
  }

  /** V8 closes a sync iterator whose next() or throw() fails in async code, so that takes `nextWorks`. */
  quirks({ nextWorks } = {}) {
    const quirk = (name, kinds) => (this.chance(0.25) ? [`${name}: '${this.pick(kinds)}'`] : []);
    const kinds = ['throws', 'primitive', 'rejects'];
    const others = [...kinds, 'missing', 'goes on'];
    return `{ ${[...(nextWorks ? [] : quirk('next', kinds)), ...quirk('return', others), ...quirk('throw', nextWorks ? ['missing', 'goes on'] : others), ...quirk('results', ['plain'])].join(', ')} }`;
  }

  iterable(scope) {
    return this.weighted([
      [4, () => `[${this.list(scope, 1, 3)}]`],
      [
        4,
        () =>
          `iterable(${this.label()}, [${this.list(scope, 0, 3)}], ${this.quirks({ nextWorks: scope.async && scope.generator })})`,
      ],
      [1, () => `'abc'`],
      [0.5, () => this.expression(scope)],
      [scope.generator ? 1 : 0, () => `(yield)`],
    ])[1]();
  }

  /** A pattern for these targets, and a maker of values that suit it. */
  pattern(scope, targets, depth = 0) {
    if (targets.length === 1 && this.chance(depth ? 0.8 : 0.65)) return [targets[0], (at) => this.expression(at)];
    const isArray = this.chance(0.5);
    const rest = targets.length > 0 && this.chance(0.2) ? [`...${targets.at(-1)}`] : [];
    const parts = targets.slice(0, targets.length - rest.length).map((target) => {
      const [text, value] = isQuiet(target)
        ? this.pattern(scope, [target], depth + 1)
        : [target, (at) => this.expression(at)];
      return { text: text + (this.chance(0.35) ? ` = ${this.expression(scope)}` : ''), value, key: this.key() };
    });
    if (isArray) {
      const items = (at) =>
        `[${[...parts.map(({ value }) => value(at)), ...this.several(0, 1, this.literal)].join(', ')}]`;
      return [
        `[${this.maybe(0.1, ', ')}${[...parts.map(({ text }) => text), ...rest].join(', ')}]`,
        (at) => (this.chance(0.5) ? items(at) : `iterable(${this.label()}, ${items(at)}, ${this.quirks()})`),
      ];
    }
    const keyed = ({ key, text }) => {
      if (/^\w( =|$)/.test(text) && this.chance(0.2)) return text;
      return `${this.chance(0.25) ? `[log(${this.label()}, '${key}')]` : key}: ${text}`;
    };
    const object = (at) =>
      `({ ${this.someOf(parts, 0.8)
        .map(({ key, value }) => `${key}: ${value(at)}, `)
        .join('')}w: 1 })`;
    const values = [
      [10, object],
      [2, (at) => `spied(${this.label()}, ${object(at)})`],
      [targets.every(isQuiet) ? 1 : 0, (at) => this.expression(at)],
    ];
    return [`{ ${[...parts.map(keyed), ...rest].join(', ')} }`, (at) => this.weighted(values)[1](at)];
  }

  /** Declares parameters in a function's scope, and returns their text. */
  parameters(scope, count = this.below(4)) {
    const names = this.someOf(VALUES, 1).slice(0, count);
    for (const name of names) scope.declared.set(name, 'parameter');
    scope.pending = new Set(names);
    const within = scope.inner({ async: false, generator: false, inParameters: true });
    const parameter = (name, index) => {
      let [text] = this.chance(0.6) ? [name] : this.pattern(within, [name]);
      if (index === count - 1 && count > 1 && this.chance(0.15)) text = `...${text}`;
      else if (text !== name) text += ` = ${text.startsWith('[') ? '[]' : '{}'}`;
      else if (this.chance(0.3)) text += ` = ${this.expression(within)}`;
      scope.pending.delete(name);
      return text;
    };
    return names.map(parameter).join(', ');
  }

  /** The lines of a function, whose `head` ends where its parameters begin. */
  function(scope, head, { arrow = '', closing = '}', count } = {}) {
    const parameters = this.parameters(scope, count);
    const last = this.chance(0.5) ? () => [`return ${this.expression(scope)};`] : () => [];
    return wrap(`${head}(${parameters}) ${arrow}{`, [...this.block(scope), ...last()], closing);
  }

  /** A function of any of this program's kinds. */
  anyFunction(scope, before, name, closing) {
    const keyword = this.pick(this.tables.functions);
    const kind = { async: keyword.startsWith('async'), generator: keyword.endsWith('*') };
    return this.function(scope.function(kind), `${before}${keyword} ${name}`, { closing });
  }

  declaration(scope, name) {
    const kind = scope.declared.get(name);
    if (kind === 'function') return this.anyFunction(scope, '', name);
    if (kind === 'class') {
      const field = scope.function({ strict: true, hasArguments: false }).inner();
      field.declared.set(name, 'const');
      const line = `class ${name} { static x = ${this.expression(field)}; }`;
      scope.pending.delete(name);
      return [line];
    }
    let text;
    if (kind.endsWith('using')) text = `${name} = ${this.resource(scope, kind)}`;
    else if (kind === 'let' && this.chance(0.2)) text = name;
    else {
      const [pattern, value] = this.pattern(scope, [name]);
      text = `${pattern} = ${value(scope)}`;
    }
    scope.pending.delete(name);
    return [`${kind} ${text};`];
  }

  resource(scope, kind) {
    if (this.chance(0.15)) return this.chance(0.8) ? this.word('null undefined') : this.expression(scope);
    const method = kind === 'await using' && this.chance(0.7) ? 'asyncDispose' : 'dispose';
    const action = this.chance(0.25) ? `raise(${this.label()})` : this.expression(scope.arrow());
    return `resource(${this.label()}, '${method}', () => ${action})`;
  }

  /** The statements of a block, which declares some names other than those `taken`. */
  block(scope, { taken = [], count = this.between(1, 3), using = true } = {}) {
    const free = (names, odds) =>
      this.someOf(names, odds).filter((name) => !scope.declared.has(name) && !taken.includes(name));
    const isSmall = this.budget <= 0 || scope.depth >= DEEPEST;
    let [values, functions] = isSmall ? [free(VALUES, 0.1), []] : [free(VALUES, 0.2), free(FUNCTIONS, 0.08)];
    // V8 also hoists a function out of a block inside another block that declares one of that name.
    functions = functions.filter((name) => scope.holdsVars || scope.strict || scope.allowsVar(name));
    const kinds = this.tables.declarations.filter(
      (kind) => (using || !/using/.test(kind)) && (scope.async || !/await/.test(kind)),
    );
    for (const name of values) (scope.declared.set(name, this.pick(kinds)), scope.pending.add(name));
    for (const name of functions) scope.declared.set(name, 'function');

    const steps = Array(count).fill(() => this.statement(scope));
    for (const name of [...values, ...functions]) {
      steps.splice(this.chance(0.7) ? 0 : this.below(count + 1), 0, () => this.declaration(scope, name));
    }
    return steps.flatMap((step) => step());
  }

  statement(scope) {
    if (this.budget-- > 0 && scope.depth < DEEPEST) return this.#from(this.tables.statements, scope);
    if (scope.jumps.length > 1 && this.chance(0.2)) return [`${this.pick(scope.jumps)};`];
    return [
      this.chance(0.3) ? `later(() => ${this.readable(scope)});` : `log(${this.label()}, ${this.expression(scope)});`,
    ];
  }

  /** A whole program. `parts(scope)` gives lists of lines, and an error in one does not stop the next. */
  whole(parts) {
    const scope = Object.assign(new Scope(), { strict: this.chance(0.4) });
    return [
      ...(scope.strict ? [`'use strict';`] : []),
      `var a = 1, b = 2, c = 'c', d, o = { x: 1, y: 2 }, f = (x) => x, g = (...x) => x; // keep`,
      ...parts(scope).flatMap((lines) => [
        ...wrap('try {', lines, '} catch (error) {'),
        `  log('caught', error);`,
        '}',
      ]),
      `log('values', a, b, c, d, o);`,
    ];
  }
}
