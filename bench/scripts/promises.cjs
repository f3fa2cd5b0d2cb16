// promises.cjs COUNT KIND: that many steps of one way to use promises, each waiting for the last.
const [count, kind] = [Number(process.argv[2]), process.argv[3]];

const add = async (a, b) => a + b;

async function* numbers() {
  for (let i = 0; i < count; i++) yield i & 7;
}

const KINDS = {
  async calls() {
    let total = 0;
    for (let i = 0; i < count; i++) total = await add(total, i & 7);
    return total;
  },
  async generator() {
    let total = 0;
    for await (const number of numbers()) total += number;
    return total;
  },
  // Each reaction attaches the next.
  steps: () =>
    new Promise((resolve) => {
      const step = (done) => (done < count ? void Promise.resolve(done + 1).then(step) : resolve(done));
      step(0);
    }),
  // The whole chain is there before any of it runs.
  chain() {
    let last = Promise.resolve(0);
    for (let i = 0; i < count; i++) last = last.then((total) => total + 1);
    return last;
  },
  async batches() {
    let total = 0;
    for (let i = 0; i < count; i += 10) {
      const batch = Array.from({ length: 10 }, (_, n) => new Promise((resolve) => resolve(n)));
      total += (await Promise.all(batch)).length;
    }
    return total;
  },
};

KINDS[kind]().then((total) => console.log(`total ${total}`));
