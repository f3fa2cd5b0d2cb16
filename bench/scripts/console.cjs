// console.cjs COUNT KIND: logs that many values of one kind.
const [count, kind] = [Number(process.argv[2]), process.argv[3]];

class Reading {
  constructor(i) {
    this.sensor = `probe-${i % 7}`;
    this.at = new Date(i * 1000);
    this.values = [i % 12, i / 4];
  }
}

const order = (i) => ({ id: i, customer: { name: `Ada ${i}`, vip: i % 3 === 0 }, items: [i, i + 1, i * 7], note: null });
const page = 'All work and no play makes a long line of text. '.repeat(400);
const orders = Array.from({ length: 60 }, (_, i) => order(i));

const KINDS = {
  strings: (i) => console.log(`request ${i} is done`),
  mixed: (i) => console.log('request', i, 'took', i / 8, true),
  formats: (i) => console.log('%s took %d ms', 'request', i),
  pages: () => console.log(page),
  objects: (i) => console.log(order(i)),
  lists: () => console.log(orders),
  instances: (i) => console.log(new Reading(i)),
  maps: (i) => console.log(new Map(Object.entries(order(i)))),
  handlers: (i) => console.log({ ...order(i), onPaid: order }),
  buffers: (i) => console.log({ ...order(i), token: Buffer.of(i) }),
};

for (let i = 0; i < count; i++) KINDS[kind](i);
