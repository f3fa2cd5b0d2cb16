// Stacks have V8's first line, names, places and async frames.
const own = (stack) =>
  stack
    .split('\n')
    .filter((line, index) => !index || /stacks\.js|\(<anonymous>\)|\(index/.test(line))
    .map((line) => line.replace(__filename, 'FILE'))
    .join('\n');
const show = (error) => console.log(own(error.stack));
const frames = (error) => console.log(own(error.stack).replace(/^.*/, error.name));

function attempt(fn, print = show) {
  try {
    fn();
  } catch (error) {
    print(error);
  }
}

class Shop {
  constructor(fails) {
    if (fails) throw new TypeError('in a constructor');
  }
  static open() {
    return new Shop().sell(
      'first argument',
      attempt,
    );
  }
  sell() {
    return [1].map(() => this.price);
  }
  get price() {
    return Reflect.apply(Shop.prototype.make, this, []);
  }
  make() {
    return new Shop(true);
  }
}
attempt(() => Shop.open());

const nested = { a: {} };
attempt(() => nested.a.b.c, frames);
attempt(() => nested.a['b'][0], frames);
attempt(() => nested.missing(nested, attempt), frames);
attempt(() => nested.a.b(...[attempt]), frames);
attempt(() => 'text'.repeat(-1), frames);

for (const make of [() => new Array(-1), () => JSON.parse('{'), () => BigInt('x'), () => new RegExp(String('('))]) {
  attempt(make, (error) => console.log(error.stack.startsWith(`${error.name}: ${error.message}\n    at `)));
}

// The first line is written at the first read.
const renamed = Object.assign(new Error('first'), { name: 'Renamed', message: 'second' });
show(renamed);
renamed.message = 'third';
show(renamed);
console.log(Reflect.ownKeys(new Error('x')), Object.keys(Error), 'stack' in Error.prototype);
show(Object.freeze(new Error('frozen')));
show(Object.create(new Error('inherited')));

function hidden(target) {
  Error.captureStackTrace(target, hidden);
  return target;
}
show(hidden({ message: 'a plain object' }));

Error.prepareStackTrace = (_, sites) => sites;
const [site] = new (class Maker {
  stack = null;
  run() {
    return new Error().stack;
  }
})().run();
Error.prepareStackTrace = undefined;
console.log(site.getTypeName(), site.getMethodName(), site.getLineNumber(), site.getColumnNumber());
console.log(site.isToplevel(), site.isAsync(), site.isNative(), site.getFileName() === __filename, own(`${site}`));

async function fail() {
  await new Promise(setImmediate);
  throw new Error('late');
}
async function* produce() {
  yield await fail();
}
const store = {
  async load() {
    await Promise.all([
      0,
      fail(),
    ]);
  },
  async passOn() {
    return fail();
  },
  async chain() {
    await fail().then(Object).finally(Object);
  },
  async any() {
    await Promise.any([fail()]).catch((error) => Promise.reject(error.errors[0]));
  },
  async generator() {
    await produce().next();
  },
  async shared() {
    const promise = fail();
    promise.catch(() => {});
    await promise;
  },
};
(async function main() {
  for (const name of Object.keys(store)) {
    try {
      await store[name]();
    } catch (error) {
      show(error);
    }
  }
  await Promise.any([]).catch((error) => console.log(error.stack.split('\n')[0]));
})();
