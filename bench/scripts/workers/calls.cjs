// Calls one of these as often as asked, and prints the sum of its results.
const crypto = require('node:crypto');

const record = (id) => ({ id, name: `user ${id}`, active: id % 2 === 0, tags: ['a', 'b'], address: { zip: id * 7 } });
const once = (make, made) => () => (made ??= make());
const records = once(() => Array.from({ length: 10_000 }, (_, id) => record(id)));
const dated = once(() => records().map((each) => ({ ...each, created: new Date(each.id) })));
const megabyte = once(() => Buffer.alloc(1 << 20, 'text'));

const calls = {
  cloneSmall: (i) => structuredClone(record(i)).id,
  cloneLarge: () => structuredClone(records()).length,
  cloneDated: () => structuredClone(dated()).length,
  cloneKinds: (i) => structuredClone(new Map([[new Date(i), new Set([Uint8Array.of(i)])]])).size,
  url: (i) => new URL(`https://api.example.com/v1/users/${i}?fields=name#top`).pathname.length,
  relativeUrl: (i) => new URL(`../img/${i}.png`, 'https://example.com/a/b/index.html').href.length,
  query: (i) => new URLSearchParams(`page=${i}&q=a+b%21&sort=name`).toString().length,
  hashSmall: (i) => crypto.createHash('sha256').update(`key ${i}`).digest('hex').charCodeAt(0),
  hmac: (i) => crypto.createHmac('sha256', 'secret').update(`body ${i}`).digest('hex').charCodeAt(0),
  hashLarge: () => crypto.createHash('sha256').update(megabyte()).digest()[0],
  uuid: () => crypto.randomUUID().length,
};

const call = calls[process.argv[3]];
let sum = 0;
for (let i = 0, count = Number(process.argv[2]); i < count; i++) sum += call(i);
console.log(String(sum));
