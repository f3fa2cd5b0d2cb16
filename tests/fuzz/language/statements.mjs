// The statements that every program with statements has: blocks, loops, jumps and functions.
import { target } from './expressions.mjs';
import { indent, wrap } from './program.mjs';
import { FUNCTIONS, VALUES } from './scope.mjs';

/** Runs `make(label, scope of the body)` for a loop, which may have a label. */
export function loop(p, s, make) {
  const name = p.chance(0.4) && `L${p.label()}`;
  const jumps = ['break', 'continue', 'continue', ...(name ? [`break ${name}`, `continue ${name}`] : [])];
  const head = s.inner({ depth: s.depth });
  const opening = make(head);
  head.pending.clear();
  const start = `${name ? `${name}: ` : ''}${opening}`;
  const body = head.with(...jumps).inner();
  if (p.chance(0.8)) return wrap(`${start} {`, p.block(body));
  const [first, ...rest] = p.pick([tryStatement, switchStatement, ifStatement, labelled, jump])(p, body);
  return [`${start} ${first}`, ...rest];
}

/** Declares names in the head of a loop, and returns the keyword. */
function declare(p, head, names, keywords) {
  const keyword = p.word(keywords);
  if (keyword === 'var' && names.every((name) => head.allowsVar(name))) return keyword;
  const lexical = keyword === 'var' ? 'let' : keyword;
  for (const name of names) (head.declared.set(name, lexical), head.pending.add(name));
  return lexical;
}

function counting(p, head) {
  const [counter, other] = p.someOf(VALUES, 1);
  const names = p.chance(0.3) ? [counter, other] : [counter];
  const keyword = declare(p, head, names, 'let let let var');
  head.pending.delete(counter);
  const start = `${keyword} ${counter} = 0${names.length > 1 ? `, ${other} = ${p.expression(head)}` : ''}`;
  head.pending.clear();
  const extra = () => (p.chance(0.2) ? `${p.chance(0.5) ? `later(() => ${counter})` : p.expression(head)}, ` : '');
  return `for (${start}; fuel() && (${extra()}${counter} < ${p.between(1, 3)}); ${extra()}${counter}++)`;
}

/** What comes before `of` or `in`, and a maker of values that suit it. */
export function binding(p, head) {
  if (p.chance(0.1)) return [target(p, head), (at) => p.expression(at)];
  if (p.chance(0.1)) return p.pattern(head, [p.writable(head)]);
  const names = p.someOf(VALUES, 1).slice(0, p.chance(0.8) ? 1 : 2);
  const keyword = declare(p, head, names, 'let const const var');
  const [pattern, value] = p.pattern(head, names);
  return [`${keyword} ${pattern}`, value];
}

function forOf(p, head) {
  const [left, value] = binding(p, head);
  const items = () => `[${p.several(1, 3, () => value(head)).join(', ')}]`;
  const sources = [
    [3, items],
    [3, () => `iterable(${p.label()}, ${items()}, ${p.quirks()})`],
    [2, () => p.iterable(head)],
    [head.generator ? 1 : 0, () => p.pick(['yield', 'yield []', `yield* ${items()}`])],
  ];
  return `for (${left} of ${p.weighted(sources)[1]()})`;
}

function forIn(p, head) {
  const sources = [
    () => '{ x: 1, 1: 2, __proto__: { y: 3, x: 4 } }',
    () => '[7, 8]',
    () => `({ ...${p.expression(head)} })`,
  ];
  return `for (${binding(p, head)[0]} in ${p.pick(sources)()})`;
}

function tryStatement(p, s) {
  const lines = ['try {', ...indent([...p.block(s.inner()), ...(p.chance(0.3) ? [`throw ${p.expression(s)};`] : [])])];
  const hasCatch = p.chance(0.7);
  if (hasCatch) {
    const head = s.inner({ depth: s.depth });
    const names = p.someOf(VALUES, 1).slice(0, p.below(2));
    const [pattern] = names.length ? p.pattern(head, names) : [];
    for (const name of names) head.declared.set(name, pattern === name ? 'parameter' : 'let');
    const logged = names.map((name) => `log(${p.label()}, ${name});`);
    lines.push(
      `} catch ${pattern ? `(${pattern}) ` : ''}{`,
      ...indent([...logged, ...p.block(head.inner(), { taken: names })]),
    );
  }
  if (!hasCatch || p.chance(0.4)) lines.push('} finally {', ...indent(p.block(s.inner())));
  return [...lines, '}'];
}

function switchStatement(p, s) {
  const value = p.chance(0.6) ? p.below(3) : p.expression(s);
  const body = s.with('break', 'break').inner();
  const count = p.between(1, 4);
  const fallback = p.below(count + 1);
  const lines = p.block(body, { count: count + 1, using: false });
  const starts = lines.flatMap((line, at) => (at > 0 && /^[^\s}]/.test(line) ? [at] : []));
  const places = [0, ...p.someOf(starts, 1).slice(0, count - 1)].sort((x, y) => y - x);
  for (const [index, at] of places.entries()) {
    lines.splice(at, 0, index === fallback ? 'default:' : `case ${p.chance(0.7) ? p.below(3) : p.expression(body)}:`);
  }
  return wrap(`switch (${value}) {`, lines);
}

function ifStatement(p, s) {
  const lines = wrap(`if (${p.expression(s)}) {`, p.block(s.inner()));
  return p.chance(0.5) ? lines : [...lines.slice(0, -1), ...wrap('} else {', p.block(s.inner()))];
}

function jump(p, s) {
  const how = p.pick([...s.jumps, 'throw']);
  const text = /return|throw/.test(how) ? `${how} ${p.expression(s)};` : `${how};`;
  return [p.chance(0.6) ? `if (${p.expression(s)}) ${text}` : text];
}

function labelled(p, s) {
  const name = `L${p.label()}`;
  return wrap(`${name}: {`, p.block(s.with(`break ${name}`).inner()));
}

function variable(p, s) {
  const [pattern, value] = p.pattern(
    s,
    p.someOf(VALUES, 0.4).filter((name) => s.allowsVar(name)),
  );
  return [/^\w$/.test(pattern) && p.chance(0.3) ? `var ${pattern};` : `var ${pattern} = ${value(s)};`];
}

/** A function that is called at once. If that gives a generator, it is driven for a few steps. */
function called(p, s) {
  const name = `r${p.label()}`;
  function step() {
    const method = p.word('next next next next return throw');
    const value = method === 'return' ? p.literal() : p.chance(0.3) ? p.iterable(s) : p.expression(s);
    return `watch(${p.label()}, ${name}?.${method}?.(${value}));`;
  }
  const lines = p.anyFunction(
    s,
    `var ${name} = fuel() && (`,
    p.pick(['', '', ...FUNCTIONS, 'a']),
    `})(${p.arguments(s)});`,
  );
  return [...lines, ...(lines[0].includes('function*') ? p.several(2, 6, step) : [`watch(${p.label()}, ${name});`])];
}

/** What a statement gives as its value shows only through eval. */
function completion(p, s) {
  const lines = p.statement(s.inner({ jumps: [], async: false, generator: false }));
  return lines.some((line) => /\breturn\b/.test(line))
    ? []
    : [`log(${p.label()}, eval(${JSON.stringify(`0; ${lines.join(' ')}`)}));`];
}

export default [
  [5, (p, s) => [`log(${p.label()}, ${p.expression(s)});`]],
  [4, (p, s) => [`${p.expression(s)};`]],
  [4, (p, s) => [`later(() => ${p.chance(0.7) ? p.readable(s) : `${p.writable(s)}++`});`]],
  [4, jump, (scope) => scope.jumps.length > 0],
  [2, variable],
  [1, (p, s) => wrap('{', p.block(s.inner()))],
  [1, labelled],
  [2, ifStatement],
  [4, tryStatement],
  [2, switchStatement],
  [3, (p, s) => loop(p, s, (head) => counting(p, head))],
  [3, (p, s) => loop(p, s, (head) => forOf(p, head))],
  [1, (p, s) => loop(p, s, (head) => forIn(p, head))],
  [0.7, (p, s) => loop(p, s, (head) => `while (fuel() && ${p.writable(head)}++ < 4)`)],
  [
    0.7,
    (p, s) => wrap('do {', p.block(s.with('break', 'continue').inner()), `} while (fuel() && ${p.writable(s)}++ < 3);`),
  ],
  [3, called],
  [1, (p, s) => p.anyFunction(s, `${p.pick([...FUNCTIONS, 'o.x'])} = `, '', '};')],
  [1, (p, s) => p.function(s.arrow(), 'later(', { arrow: '=> ', closing: '});' })],
  [
    0.5,
    (p, s) =>
      wrap(`with (${p.pick(['o', '{ a: 8, b: 9 }', '{ c: 6, f() { return this.c; } }'])}) {`, p.block(s.inner())),
    (scope) => !scope.strict,
  ],
  [0.5, completion],
];
