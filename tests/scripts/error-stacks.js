// modes: node node10 browser
const firstLines = (error, count) => error.stack.split('\n').slice(0, count).map((line) => line.replace(/ \(.*/, ''));
const show = (error) => console.log(firstLines(error, 2).join(' |'));

function make() {
  return new TypeError('plain');
}
show(make());

class Refusal extends RangeError {}
function refuse() {
  return new Refusal('derived');
}
show(refuse());
console.log(refuse() instanceof Error, Object.getPrototypeOf(RangeError) === Error, Error('called').message);

function inner(target) {
  Error.captureStackTrace(target, inner);
  return target;
}
function outer() {
  const target = inner({ name: 'Custom', message: 'captured' });
  return target;
}
show(outer());

Error.stackTraceLimit = 0;
console.log(new Error('bare').stack);
Error.stackTraceLimit = 10;

Error.prepareStackTrace = (error, sites) => `${error.message} ${sites[0].getFunctionName()}:${sites[0].getLineNumber()}`;
console.log(make().stack);
Error.prepareStackTrace = undefined;

let depth = 0;
const descend = () => ++depth + descend();
try {
  descend();
} catch (error) {
  console.log(error instanceof RangeError, error.constructor === RangeError, error.name, depth > 10000);
  console.log(error.message, error.stack.split('\n')[0]);
}

for (const fail of [() => null.property, () => eval('missing'), () => JSON.parse('{'), () => eval('let let')]) {
  try {
    fail();
  } catch (error) {
    console.log(error.name, error.stack.startsWith(`${error}\n    at `));
  }
}

Object.defineProperty(TypeError.prototype, 'name', { get: () => null.name });
try {
  null.property;
} catch (error) {
  console.log('a name that throws', error instanceof TypeError);
}
