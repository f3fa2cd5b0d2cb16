// Async functions and generators, promises and `using`. Each line of the log says in which promise job it was written.
import expressions from '../expressions.mjs';
import { Program, wrap } from '../program.mjs';
import { VALUES } from '../scope.mjs';
import statements, { binding, loop } from '../statements.mjs';

const inAsync = (scope) => scope.async;

const SUBCLASS = `class Sub extends Promise { then(...args) { log('Sub.then'); return super.then(...args); } }`;

function handler(p, s) {
  if (p.chance(0.1)) return p.word('null undefined 1');
  const inner = s.arrow({ async: p.chance(0.2) });
  return `${inner.async ? 'async ' : ''}(x) => (log(${p.label()}, x), ${p.chance(0.3) ? awaitable(p, inner) : p.expression(inner)})`;
}

function promise(p, s, depth = 0) {
  const kind = p.chance(0.85) ? 'Promise' : 'Sub';
  const value = () => (depth < 2 && p.chance(0.35) ? awaitable(p, s, depth + 1) : p.expression(s));
  const items = () => `[${p.several(0, 3, value).join(', ')}]`;
  const source = () => (p.chance(0.7) ? items() : `iterable(${p.label()}, ${items()}, ${p.quirks()})`);
  const more = depth < 2 ? 1 : 0;
  return p.weighted([
    [4, () => `${kind}.resolve(${value()})`],
    [1.5, () => `${kind}.reject(${p.label()})`],
    [1, () => `(new ${kind}(((x) => (resolve) => resolve(x))(${value()})))`],
    [1, () => `(async (x) => ${p.maybe(0.5, 'await ')}x)(${value()})`],
    [0.3, () => `${kind}.try((x) => x, ${value()})`],
    [2 * more, () => `${kind}.${p.word('all allSettled race any')}(${source()})`],
    [0.5 * more, () => `Array.fromAsync(${steadySource(p, items)}${p.chance(0.3) ? `, ${handler(p, s)}` : ''})`],
    [3 * more, () => `${promise(p, s, depth + 1)}.${p.word('then then catch finally')}(${handler(p, s)})`],
  ])[1]();
}

function awaitable(p, s, depth = 0) {
  if (p.chance(0.7)) return promise(p, s, depth);
  return `thenable(${p.label()}, '${p.word('fulfils fulfils rejects late twice throws poisoned')}', ${p.literal()})`;
}

function asyncSource(p, s) {
  const items = () => `[${p.several(0, 3, () => (p.chance(0.4) ? awaitable(p, s, 2) : p.literal())).join(', ')}]`;
  return p.weighted([
    [2, items],
    [2, () => `iterable(${p.label()}, ${items()}, ${p.quirks({ nextWorks: true })})`],
    [3, () => `asyncIterable(${p.label()}, ${items()}, ${p.quirks()})`],
    [4, () => `(fuel() ? source() : [])`],
    [1, () => 'shared'],
  ])[1]();
}

/** V8's Array.fromAsync() closes an iterator that has failed, which it should not, so these do not fail. */
function steadySource(p, items) {
  return p.chance(0.5)
    ? `asyncIterable(${p.label()}, ${items()}, ${p.quirks({ nextWorks: true })})`
    : `[${p.several(0, 3, p.literal).join(', ')}]`;
}

function forAwait(p, head) {
  return `for await (${binding(p, head)[0]} of ${asyncSource(p, head)})`;
}

/** Not `for (using x = ...; ; )`, whose resource V8 disposes of twice. */
function forUsing(p, head) {
  const [name, kind] = [p.pick(VALUES), head.async && p.chance(0.5) ? 'await using' : 'using'];
  head.declared.set(name, kind);
  head.pending.add(name);
  return `for ${head.async ? p.maybe(0.3, 'await ') : ''}(${kind} ${name} of [${p.several(1, 2, () => p.resource(head, kind)).join(', ')}])`;
}

function disposableStack(p, s) {
  const kind = s.async && p.chance(0.6) ? 'await using' : 'using';
  const steps = [
    () => `stack.use(${p.resource(s, kind)});`,
    () => `stack.defer(${handler(p, s)});`,
    () => `stack.adopt(${p.literal()}, ${handler(p, s)});`,
    () => `watch(${p.label()}, stack${p.maybe(0.5, '.move()')}.${kind === 'using' ? 'dispose' : 'disposeAsync'}());`,
  ];
  const stack = `${kind} stack = new ${kind === 'using' ? '' : 'Async'}DisposableStack();`;
  return wrap('{', [stack, ...p.several(1, 4, () => p.pick(steps)()), ...p.statement(s.inner())]);
}

/** When return()'s argument rejects inside a `yield*`, V8 calls the inner iterator's next() instead of its throw(). */
function request(p, s) {
  const method = p.word('next next next return throw');
  const mayReject = method !== 'return' || p.neverDelegates;
  const plain = () => (p.chance(0.8) ? p.literal() : `Promise.resolve(${p.literal()})`);
  return `watch(${p.label()}, shared.${method}(${mayReject && p.chance(0.3) ? awaitable(p, s, 1) : plain()}))`;
}

const STATEMENTS = [
  ...statements,
  [6, (p, s) => [`watch(${p.label()}, ${promise(p, s)});`]],
  [3, (p, s) => [`${request(p, s)};`]],
  [8, (p, s) => [`log(${p.label()}, await ${p.chance(0.6) ? awaitable(p, s) : p.expression(s)});`], inAsync],
  [8, (p, s) => loop(p, s, (head) => forAwait(p, head)), inAsync],
  [8, (p, s) => [`log(${p.label()}, yield ${p.expression(s)});`], (scope) => scope.generator],
  [1, (p, s) => loop(p, s, (head) => forUsing(p, head))],
  [1, disposableStack],
];

const EXPRESSIONS = [
  ...expressions,
  [3, awaitable],
  [8, (p, s) => `(await ${p.chance(0.5) ? awaitable(p, s) : p.expression(s)})`, inAsync],
  [5, (p, s) => `(yield* ${asyncSource(p, s)})`, (scope) => scope.async && scope.generator],
];

/** An async generator for the rest of the program to loop over. Most have something to do when they are closed. */
function source(p, scope) {
  const inner = scope.function({ async: true, generator: true });
  const body = [...p.several(1, 2, () => `yield ${p.expression(inner)};`), ...p.block(inner.inner(), { count: 1 })];
  const closing = [`log(${p.label()}, await ${p.expression(inner)});`, ...p.block(inner.inner(), { count: 1 })];
  const lines = p.chance(0.3) ? body : [...wrap('try {', body, '} finally {'), ...wrap('', closing).slice(1)];
  p.neverDelegates = !lines.some((line) => line.includes('yield*'));
  return [...wrap('var source = async function* () {', lines, '};'), 'var shared = source();'];
}

function task(p, scope) {
  const inner = scope.function({ async: true });
  const [opening, closing] = p.pick([
    ['(async function () {', '})()'],
    ['(function () { return async () => {', '}; })()()'],
    ['({ async method() {', '} }).method()'],
  ]);
  return wrap(`watch(${p.label()}, ${opening}`, p.block(inner, { count: p.between(1, 4) }), `${closing});`);
}

export default function generate(dice) {
  const p = new Program(dice, {
    statements: STATEMENTS,
    expressions: EXPRESSIONS,
    declarations: dice.chance(0.4) ? ['let', 'const', 'using', 'await using'] : ['let', 'const'],
    functions: ['async function', 'async function*', 'async function*', 'function*', 'function'],
  });
  return p.whole((scope) => [
    [`var Sub = ${SUBCLASS};`, 'startTicking();', ...source(p, scope)],
    ...p.several(2, 4, () => (p.chance(0.6) ? task(p, scope) : p.block(scope.inner()))),
    p.several(0, 5, () => `${request(p, scope)};`),
  ]);
}
