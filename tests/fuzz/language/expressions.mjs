// The expressions that every program with statements has. See program.mjs for the rows.
import { FUNCTIONS, VALUES } from './scope.mjs';

const ARITHMETIC = '- * % & | ^ << >> >>>';
const COMPARISONS = '< <= > >= == != === !==';
const sloppy = (scope) => !scope.strict;

const holder = (p, s) => (p.chance(0.8) ? 'o' : `log(${p.label()}, ${p.chance(0.7) ? 'o' : p.expression(s)})`);

function member(p, s) {
  if (p.chance(0.6)) return `${holder(p, s)}.${p.key()}`;
  return `${holder(p, s)}[${p.chance(0.5) ? `log(${p.label()}, '${p.key()}')` : p.literal()}]`;
}

export function target(p, s) {
  if (s.hasArguments && p.chance(0.05)) return `arguments[${p.below(2)}]`;
  return p.chance(0.75) ? p.writable(s) : member(p, s);
}

function destructuring(p, s) {
  const [pattern, value] = p.pattern(
    s,
    p.several(0, 3, () => target(p, s)),
  );
  return `(${pattern} = ${value(s)})`;
}

function call(p, s) {
  const callee = p.chance(0.85) ? p.readable(s, FUNCTIONS) : p.chance(0.5) ? p.readable(s) : member(p, s);
  const forms = [
    [6, () => `${callee}(${p.arguments(s)})`],
    [1, () => `${callee}?.(${p.arguments(s)})`],
    [1, () => `${callee}.call(${p.list(s, 1, 3)})`],
    [1, () => `new (${callee})(${p.arguments(s)})`],
    [0.5, () => `${callee}\`x\${${p.expression(s)}}\\n\``],
  ];
  return `(fuel() && ${p.weighted(forms)[1]()})`;
}

function optionalChain(p, s) {
  const link = () =>
    p.pick([() => `?.${p.key()}`, () => `.${p.key()}`, () => `?.[${p.expression(s)}]`, () => `?.valueOf()`])();
  const chain = `(${p.expression(s)})?.${p.key()}${p.several(0, 2, link).join('')}`;
  return `(${p.maybe(0.15, 'delete ')}${chain})`;
}

function object(p, s) {
  const property = () =>
    p.weighted([
      [4, () => `${p.key()}: ${p.expression(s)}`],
      [1, () => p.readable(s)],
      [1, () => `[${p.expression(s)}]: ${p.expression(s)}`],
      [1, () => `${p.below(3)}: ${p.expression(s)}`],
      [2, () => `...${p.expression(s)}`],
    ])[1]();
  // It comes last and has its own key, because after a spread V8 defines accessors later than the values that follow them.
  const getter = p.chance(0.15) ? [`get v() { return log(${p.label()}, ${p.readable(s)}); }`] : [];
  return `({ ${[...p.several(0, 3, property), ...getter].join(', ')} })`;
}

function closure(p, s) {
  const inner = s.arrow();
  return `((${p.parameters(inner, p.below(2))}) => ${p.expression(inner)})`;
}

function evaluation(p, s) {
  const inner = s.inner({ async: false, generator: false });
  const name = p.pick(VALUES);
  const before = p.pick(['', '', `var ${name} = ${p.literal()}; `, `let ${name} = ${p.literal()}; `]);
  return `eval(${JSON.stringify(before + p.expression(inner))})`;
}

const chain = (p, s, operators) =>
  `(${p.expression(s)}${p.several(1, 2, () => ` ${p.word(operators)} ${p.expression(s)}`).join('')})`;

export default [
  [5, (p, s) => `log(${p.label()}, ${p.expression(s)})`],
  [3, (p, s) => chain(p, s, `${ARITHMETIC} ${COMPARISONS}`)],
  [2, (p, s) => `(${p.expression(s)} + ${p.literal()})`],
  [2, (p, s) => chain(p, s, p.pick(['&& ||', '??', ',']))],
  [1, (p, s) => `(${p.expression(s)} ? ${p.expression(s)} : ${p.expression(s)})`],
  [2, (p, s) => `(${p.word('- + ! ~ typeof void')} ${p.expression(s)})`],
  [1, (p, s) => `(typeof ${p.expression(s)} ${p.word('=== !== ==')} '${p.word('undefined function number object')}')`],
  [4, (p, s) => `(${target(p, s)} ${p.word('= = = = -= *= |= &&= ||= ??=')} ${p.expression(s)})`],
  [1, (p, s) => `(${target(p, s)} += ${p.chance(0.5) ? p.literal() : `+${p.expression(s)}`})`],
  [3, (p, s) => (p.chance(0.5) ? `(${target(p, s)}${p.word('++ --')})` : `(${p.word('++ --')}${target(p, s)})`)],
  [2, destructuring],
  [3, call],
  [1, member],
  [1, optionalChain],
  [1.5, object],
  [1.5, (p, s) => `[${p.arguments(s)}]`],
  [1, closure],
  [1, (p, s) => `(${closure(p, s)}(${p.arguments(s)}))`],
  [2, (p, s) => `later(() => ${p.expression(s.arrow())})`],
  [0.5, (p, s) => `\`\${${p.expression(s)}}-\${${p.expression(s)}}\`.slice(0, 9)`],
  [0.5, (p) => `boxed(${p.label()}, ${p.literal()})`],
  [0.5, (p, s) => `(${p.expression(s)} in o)`],
  [0.5, (p, s) => `(delete ${member(p, s)})`],
  [0.2, (p) => `(delete ${p.pick(VALUES)})`, sloppy],
  [0.3, (p) => `raise(${p.label()})`],
  [0.5, (p) => p.pick([`(this === globalThis ? 'global' : this)`, 'new.target'])],
  [1, (p) => p.word('arguments[0] arguments[1] arguments.length [...arguments]'), (scope) => scope.hasArguments],
  [0.5, evaluation],
  [6, (p, s) => `(yield ${p.maybe(0.9, p.expression(s))})`, (scope) => scope.generator],
  [2, (p, s) => `(yield* ${p.iterable(s)})`, (scope) => scope.generator],
];
