// Valid code that is easy to refuse: words that are keywords only in places, and line breaks. It is compiled, not run.
// Invalid code is left out, because the engine lacks some early errors: see docs/testing.md.

const WORDS = 'a a a b b async of get set static let yield await using from as target eval arguments';

const name = (d) => d.word(WORDS);
const gap = (d) => (d.chance(0.1) ? '\n' : ' ');

function pattern(d, depth) {
  if (depth > 2 || d.chance(0.7)) return name(d);
  const item = () => `${d.maybe(0.1, '...')}${pattern(d, depth + 1)}${d.maybe(0.2, ` = ${expression(d, depth + 1)}`)}`;
  const items = (make) => d.several(0, 2, make).join(', ') + d.maybe(0.1, ',');
  return d.chance(0.5) ? `[${items(item)}]` : `{ ${items(() => d.maybe(0.4, `${name(d)}: `) + item())} }`;
}

const parameters = (d, depth) =>
  d
    .several(0, 2, () => d.maybe(0.1, '...') + pattern(d, depth) + d.maybe(0.2, ` = ${expression(d, depth + 1)}`))
    .join(', ');

const body = (d, depth) =>
  `{ ${d.maybe(0.08, `'use strict'; `)}${d.several(0, 2, () => statement(d, depth + 1)).join(gap(d))} }`;

function func(d, depth) {
  return `${d.maybe(0.3, `async${gap(d)}`)}function${d.maybe(0.3, '*')} ${d.maybe(0.9, name(d))}(${parameters(d, depth)}) ${body(d, depth)}`;
}

function member(d, depth, inClass) {
  const key = d.pick([
    name(d),
    name(d),
    `[${expression(d, depth + 1)}]`,
    ...(inClass ? ['#p', 'constructor', 'prototype'] : ['__proto__']),
  ]);
  const before = inClass ? d.maybe(0.3, `static${gap(d)}`) : '';
  if (d.chance(0.4))
    return (
      before +
      key +
      d.maybe(0.6, `${inClass ? ' =' : ':'} ${expression(d, depth + 1)}`) +
      (inClass ? d.pick([';', '\n']) : '')
    );
  if (inClass && d.chance(0.1)) return `static ${body(d, depth)}`;
  return `${before}${d.maybe(0.5, d.word('get set async * async*') + gap(d))}${key}(${parameters(d, depth)}) ${body(d, depth)}`;
}

const klass = (d, depth) =>
  `class ${d.maybe(0.9, name(d))}${d.maybe(0.3, ' extends a')} { ${d.several(0, 2, () => member(d, depth, true)).join(' ')} }`;

function expression(d, depth) {
  if (d.chance(0.2 + depth * 0.2))
    return d.chance(0.7) ? name(d) : d.word('1 1n 010 1_0 .5 `` /=/ this new.target super.a');
  const inner = () => expression(d, depth + 1);
  return d.pick([
    () => `(${inner()})`,
    () => `${inner()}${gap(d)}${d.word('+ / ** in ?? || , <')} ${inner()}`,
    () => `${d.word('- typeof delete await yield yield* new')}${gap(d)}${inner()}`,
    () => `${name(d)}${gap(d)}${d.word('++ --')}`,
    () => `${inner()}${d.word('.a ?.a [0] () ?.() ``')}`,
    () => `${inner()} ? ${inner()} : ${inner()}`,
    () => `(${pattern(d, depth)} ${d.word('= = += ??=')} ${inner()})`,
    () =>
      `${d.maybe(0.3, `async${gap(d)}`)}${d.chance(0.5) ? name(d) : `(${parameters(d, depth)})`}${gap(d)}=> ${d.chance(0.5) ? inner() : body(d, depth)}`,
    () => `({ ${d.several(0, 2, () => member(d, depth, false)).join(', ')} })`,
    () => `\`\${${inner()}}\``,
    () => `(${func(d, depth + 1)})`,
    () => `(${klass(d, depth + 1)})`,
  ])();
}

function statement(d, depth) {
  const end = () => d.pick([';', ';', '\n']);
  if (d.chance(depth * 0.25)) return expression(d, depth) + end();
  const inner = () => statement(d, depth + 1);
  const binding = () => `${d.word('var let let const using')}${gap(d)}${pattern(d, depth)}`;
  return d.pick([
    () => expression(d, depth) + end(),
    () => `${binding()}${d.maybe(0.8, ` = ${expression(d, depth + 1)}`)}${end()}`,
    () => `${binding()} = 1; ${inner()}`,
    () => body(d, depth),
    () => `if (a) ${inner()}${d.maybe(0.3, ` else ${inner()}`)}`,
    () =>
      `for ${d.maybe(0.1, 'await ')}(${d.chance(0.7) ? binding() : pattern(d, depth)} ${d.word('of of in')} ${expression(d, depth + 1)}) ${inner()}`,
    () => `for (${binding()} = ${expression(d, depth + 1)}; ; ) ${inner()}`,
    () => `do ${inner()} while (a) ${inner()}`,
    () => `${name(d)}: ${inner()}`,
    () => `${d.word('break continue return throw')}${gap(d)}${d.maybe(0.5, name(d))}${end()}`,
    () => `try {} catch (${pattern(d, depth)}) ${body(d, depth)}`,
    () => `switch (a) { case 1: ${inner()} default: ${inner()} }`,
    () => func(d, depth),
    () => klass(d, depth),
  ])();
}

function isValid(source) {
  try {
    return Boolean(new Function(source));
  } catch {
    return false;
  }
}

export default function generate(d) {
  const sources = d.several(40, 60, () => statement(d, 0)).filter(isValid);
  return sources.map((source, label) => `attempt(${label}, () => void new Function(${JSON.stringify(source)}));`);
}
