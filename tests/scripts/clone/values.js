// modes: node browser
const say = (...values) => console.log(values.map(String).join(' '));

// Through a port the value is written out; structuredClone shares its strings.
const { port1, port2 } = new MessageChannel();
const throughPort = (value, { transfer } = {}) =>
  new Promise((resolve) => {
    port2.onmessage = (event) => resolve(event.data);
    port1.postMessage(value, transfer);
  });

async function check(clone) {
  const scalars = [undefined, null, true, -0, 1.5, NaN, 2 ** 40, 1n, -(10n ** 40n), '', 'é\0\ud800😀'];
  say((await clone(scalars)).every((value, i) => Object.is(value, scalars[i])));

  const cycle = { map: new Map(), set: new Set() };
  cycle.map.set(cycle, cycle.set.add(cycle.map).add(1));
  const copy = await clone(cycle);
  say(copy !== cycle, copy.map.get(copy) === copy.set, copy.set.has(copy.map), copy.set.size);

  const sparse = await clone(Object.assign([1, , 3, ,], { name: 'x', 1e6: 2 }));
  say(sparse.length, Object.keys(sparse));
  class Point {
    x = 1;
    get y() {
      return 2;
    }
  }
  const getters = {
    get a() {
      return delete this.b;
    },
    b: 1,
    [Symbol('c')]: 1,
    ['__proto__']: 2,
  };
  say(JSON.stringify(await clone([new Point(), getters, { 1: 1, 0: 0, z: 2 }])));

  const [date, pattern, ...boxes] = await clone([
    new Date(5),
    /a\/b/giu,
    Object(1),
    Object('s'),
    Object(2n),
    Object(false),
  ]);
  say(date.getTime(), pattern, ...boxes.map((box) => `${typeof box}:${box}`));

  const error = Object.assign(new RangeError('far', { cause: { why: 1 } }), { code: 'X' });
  const [range, dom] = await clone([error, new DOMException('gone', 'AbortError')]);
  say(range instanceof RangeError, range.message, range.cause.why, range.code, range.stack === error.stack);
  say(dom instanceof DOMException, dom.name, dom.message);

  const { buffer } = Uint8Array.of(1, 2, 3, 4, 5, 6, 7, 8);
  const [bytes, words, view] = await clone([
    new Uint8Array(buffer, 1, 2),
    new Uint16Array(buffer),
    new DataView(buffer, 4),
  ]);
  say(bytes, words.length, view.getUint8(0), bytes.buffer === view.buffer, bytes.buffer !== buffer);

  let moving = new Uint8Array(10_000).fill(7);
  for (let i = 0; i < 3; i++) {
    const before = moving;
    moving = await clone(before, { transfer: [before.buffer] });
    say(before.length, moving.length, moving[9999]);
  }

  const [blob, file] = await clone([new Blob(['hé'], { type: 'a/b' }), new File(['x'], 'n', { lastModified: 3 })]);
  say(await blob.text(), blob.type, file.name, file.lastModified, file instanceof File);

  const kept = new ArrayBuffer(4);
  const refused = [() => {}, Symbol('s'), new WeakMap(), Promise.resolve(), new Proxy({}, {}), new URL('a:b'), port1];
  const attempts = [...refused.map((value) => [[value], [kept]]), [1, [kept, kept]], [1, [{}]]];
  for (const [value, transfer] of attempts)
    await (async () => clone(value, { transfer }))().catch(({ name }) => say(name));
  say(kept.byteLength);
}

check(structuredClone)
  .then(() => check(throughPort))
  .then(() => port1.close());
