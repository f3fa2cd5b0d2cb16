// Classes: fields, private members, static blocks, accessors and `super`, and the order in which they all run.
import expressions from '../expressions.mjs';
import { Program, wrap } from '../program.mjs';
import statements from '../statements.mjs';

const CLASSES = ['A', 'B', 'C'];
const MEMBERS = 'm n v';

const inClass = (scope) => scope.privates.length > 0;
const receiver = (p) => p.word(`this this this this self self ${CLASSES.join(' ')}`);

function reference(p, s) {
  return p.weighted([
    [3, () => `${s.hasSuper ? receiver(p) : p.word(`self self ${CLASSES.join(' ')}`)}.${p.word(MEMBERS)}`],
    [inClass(s) ? 6 : 0, () => `${receiver(p)}.${p.pick(s.privates)}`],
    [s.hasSuper ? 2 : 0, () => `super.${p.word(MEMBERS)}`],
    [s.hasSuper ? 1 : 0, () => `super[log(${p.label()}, '${p.word(MEMBERS)}')]`],
  ])[1]();
}

/** Any of these may call an accessor, so all take fuel. */
function use(p, s) {
  const place = reference(p, s);
  const forms = [
    [4, () => place],
    [3, () => `${place}${p.maybe(0.5, '?.')}(${p.arguments(s)})`],
    [1, () => `${place.replace(/^(?!super)(\w+)\./, '$1?.')}${p.maybe(0.3, '()')}`],
    [0.3, () => `(${place.replace(/^(?!super)(\w+)\./, '$1?.')})()`],
    [0.3, () => `${place}\`x\``],
    [3, () => `${place} ${p.word('= = = -= ||= &&= ??=')} ${p.expression(s)}`],
    [1, () => p.pick([`${place}++`, `--${place}`])],
    [1, () => p.pattern(s, [place]).reduce((pattern, value) => `${pattern} = ${value(s)}`)],
    [place.includes('#') ? 0 : 0.3, () => `delete ${place}`],
  ];
  return `(fuel() && (${p.weighted(forms)[1]()}))`;
}

function publicName(p, s) {
  const name = p.word(MEMBERS);
  return p.weighted([
    [6, () => name],
    [2, () => `[log(${p.label()}, '${name}')]`],
    [1, () => `[boxed(${p.label()}, '${name}')]`],
    [0.5, () => `[${p.expression(s)}]`],
    [0.5, () => p.word(`0 1.50 1n 'm' get set static async name length [Symbol.species]`)],
  ])[1]();
}

function member(p, s, name, kind = p.word('field field method method getter setter')) {
  // V8 mixes up the order and the halves of an accessor that has both a computed and a literal definition.
  if (/[gs]etter/.test(kind)) name = name.replace(/\[.*/, () => `[log(${p.label()}, 'w')]`);
  const home = (changes) => s.function({ hasSuper: true, ...changes });
  if (kind === 'getter') return p.function(home(), name.replace(/^(static )?/, '$1get '), { count: 0 });
  // V8 refuses to update a private getter with no setter before it has called it, so that does nothing.
  if (kind === 'constant') return [`${name.replace(/^(static )?/, '$1get ')}() { return 1; }`];
  if (kind === 'setter') return p.function(home(), name.replace(/^(static )?/, '$1set '), { count: 1 });
  if (kind === 'accessor') return [...member(p, s, name, 'getter'), ...member(p, s, name, 'setter')];
  if (kind === 'field')
    return [p.chance(0.15) ? `${name};` : `${name} = ${p.expression(home({ hasArguments: false }))};`];
  const generator = p.chance(0.1);
  return p.function(home({ generator }), name.replace(/^(static )?/, generator ? '$1*' : '$1'));
}

/** V8 skips the spread along with a parent's default constructor, so only an array is spread. */
const superCall = (p, s) => (p.chance(0.2) ? `super(...[${p.list(s, 0, 2)}])` : `super(${p.list(s, 0, 2)})`);

function constructor(p, s, isDerived) {
  const inner = s.function({ hasSuper: true, hasSuperCall: isDerived });
  const parameters = p.parameters(inner, p.below(3));
  const call =
    isDerived && p.chance(0.9) ? [p.pick([`${superCall(p, inner)};`, 'super();', '(() => super())();'])] : [];
  const last = p.chance(0.15) ? [`return ${p.word('self o 1 undefined null')};`] : [];
  return wrap(`constructor(${parameters}) {`, [...call, ...p.block(inner), ...last]);
}

function classLines(p, outer, before, closing) {
  const own = p.someOf(['#p', '#q', '#r'], 0.6);
  const head = outer.inner({ strict: true, depth: Math.min(outer.depth, 3) });
  // V8 evaluates computed keys before it checks the parent, so that is always a constructor or null.
  const parent = p.weighted([
    [4, () => ''],
    [5, () => p.pick(CLASSES)],
    [1, () => `(log(${p.label()}, ${p.word(`null Object Array ${CLASSES.join(' ')}`)}))`],
    [0.5, () => `(function () { return ${p.word('self o Object.freeze({})')}; })`],
  ])[1]();
  const s = head.inner({ privates: [...outer.privates, ...own] });
  const placed = (name) => p.maybe(0.3, 'static ') + name;
  const members = [
    ...own.map((name) => member(p, s, placed(name), p.word('field field field method constant setter accessor'))),
    ...p.several(1, 4, () => member(p, s, placed(publicName(p, s)))),
    ...p.several(0, 1, () => wrap('static {', p.block(s.function({ hasSuper: true, hasArguments: false, jumps: [] })))),
    ...p.several(0, 1, () => constructor(p, s, parent !== '')),
  ];
  const name = p.chance(0.3) ? `${p.pick(CLASSES)} ` : '';
  return wrap(`${before}class ${name}${parent && `extends ${parent} `}{`, p.someOf(members, 1).flat(), closing);
}

function objectWithSuper(p, s) {
  const members = p.several(1, 3, () => member(p, s, publicName(p, s), p.word('method getter setter')));
  const lines = members.flatMap((lines) => [...lines.slice(0, -1), '},']);
  return wrap('self = {', [`__proto__: ${p.word('self A.prototype B o null')},`, ...lines], '};');
}

const definition = (p, s) => classLines(p, s, `${p.pick(CLASSES)} = `, '};');
const instance = (p, s) => `(fuel() && (self = new ${p.pick(CLASSES)}(${p.arguments(s)})))`;

const STATEMENTS = [
  ...statements,
  [25, (p, s) => [`attempt(${p.label()}, () => ${use(p, s.arrow())});`]],
  [8, (p, s) => [`log(${p.label()}, ${use(p, s)});`]],
  [1, definition],
  [1, objectWithSuper],
];

const EXPRESSIONS = [
  ...expressions,
  [8, use],
  [1, instance],
  [2, (p, s) => `(${p.pick(s.privates)} in ${p.chance(0.9) ? receiver(p) : p.expression(s)})`, inClass],
  [1, (p) => `(self instanceof ${p.pick(CLASSES)})`],
  [1, (p, s) => `(fuel() && ${superCall(p, s)})`, (scope) => scope.hasSuperCall],
  [
    1,
    (p) =>
      p.pick(['(class {})', '(function () {})', '(class { static name = 1; })', '(class { static x = this.name; })']),
  ],
  [0.3, (p) => `(fuel() && Reflect.construct(${p.pick(CLASSES)}, [], ${p.pick(CLASSES)}))`],
];

export default function generate(dice) {
  const p = new Program(dice, {
    statements: STATEMENTS,
    expressions: EXPRESSIONS,
    functions: ['function', 'function*'],
  });
  const trial = (scope) => `attempt(${p.label()}, () => ${p.chance(0.3) ? instance(p, scope) : use(p, scope)});`;
  return p.whole((scope) => [
    ['var A = class {}, B = class extends A {}, C = class {}, self = new B(); // keep'],
    ...p.several(2, 3, () => [definition(p, scope), p.several(4, 8, () => trial(scope.arrow()))]).flat(),
    [
      `var members = (x) => Object.getOwnPropertyNames(x).map((key) => [key, Object.getOwnPropertyDescriptor(x, key)]);`,
      `for (const x of [A, B, C]) log('class', x, { ...x }, ...members(x.prototype));`,
      `log('self', self);`,
    ],
  ]);
}
