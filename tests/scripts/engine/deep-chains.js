// A chain that is too deep for the stack may work or throw a RangeError, but never ends the process.
const DEPTH = 300_000;
const same = (value) => value;
function chain(value, link, depth = DEPTH / 6) {
  for (let i = 0; i < depth; i++) value = link(value);
  return value;
}
const helpers = (link, depth) => chain([1].values(), link, depth);
const proxies = (target) => chain(target, (inner) => new Proxy(inner, {}));
const bound = chain(class {}, (inner) => Object.defineProperty(inner.bind(), 'name', { value: '' }));
const nested = chain([], (inner) => [inner]);

function outcome(action) {
  try {
    action();
    return 'works';
  } catch (error) {
    return error.name;
  }
}

const mapped = (depth) => helpers((inner) => inner.map(same), depth);
console.log(outcome(() => mapped(DEPTH).next()));

const actions = {
  return: () => mapped().return(),
  filter: () => helpers((inner) => inner.filter(same)).toArray(),
  drop: () => [...helpers((inner) => inner.drop(0))],
  delegation: () =>
    helpers(function* (inner) {
      yield* inner;
    }).next(),
  'bound constructor': () => new bound(),
  'bound instanceof': () => ({}) instanceof bound,
  'bound new.target': () => Reflect.construct(Array, [], bound),
  proxy: () => proxies({}).name,
  'proxy isArray': () => Array.isArray(proxies([])),
  flat: () => nested.flat(Infinity),
  join: () => nested.join(),
  stringify: () => JSON.stringify(nested),
  parse: () => JSON.parse('['.repeat(DEPTH) + ']'.repeat(DEPTH)),
  'freeing closures': () => chain(same, (inner) => () => inner),
  'freeing prototypes': () => chain({}, Object.create),
};
for (const [name, action] of Object.entries(actions)) console.log(name, /works|RangeError/.test(outcome(action)));
