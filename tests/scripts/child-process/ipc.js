// fork(): messages in both serializations, handles, and the end of the channel.
const assert = require('node:assert');
const { fork } = require('node:child_process');
const { once } = require('node:events');
const net = require('node:net');
const { text } = require('node:stream/consumers');

const { log } = console;
// A test may name another runtime for the child.
const start = (options) => fork(`${__dirname}/parts/echo.js`, { execPath: process.argv[2], ...options });
const echo = async (child, ...args) => (child.send(...args), (await once(child, 'message'))[0]);

let seed = 1;
const below = (limit) => (seed = (seed * 48271) % 0x7fffffff) % limit;
const several = (depth) => Array.from({ length: below(4) }, () => anyValue(depth - 1));
function anyValue(depth) {
  const makers = [
    () => [undefined, null, true, -0, NaN, 2 ** 31, -(2 ** 31), 0n][below(8)],
    () => below(1 << 30) / (below(3) - 1 || 7),
    () => BigInt(below(1000) - 500) ** BigInt(below(30)),
    () => String.fromCharCode(...Array.from({ length: below(200) }, () => below(depth % 2 ? 256 : 65536))),
    () => [new Date(below(1e9)), /a\/b/giy, Object('s'), Object(1n), Object(false), new ArrayBuffer(3)][below(6)],
    () => [Buffer.from('abc'), Float64Array.of(1, 2).subarray(1), new DataView(new ArrayBuffer(2))][below(3)],
    () => several(depth),
    () => Object.assign([], { 2: anyValue(0), name: 1 }),
    () => Object.fromEntries(several(depth).map((value, at) => [at % 2 ? at : `key${at}`, value])),
    () => new Map(several(depth).map((value, at) => [at, value])),
    () => new Set(several(0)),
  ];
  return makers[below(depth > 0 ? makers.length : 6)]();
}

async function json() {
  const child = start();
  log(await echo(child, { text: 'é\n😀', lost: undefined, date: new Date(0) }));
  const large = 'x'.repeat(1 << 20);
  log((await echo(child, large)) === large);

  const server = net.createServer((socket) => child.send('socket', socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  log(await Promise.all([text(net.connect(port, '127.0.0.1')), once(child, 'message')]));
  await echo(child, 'server', server);
  server.close();
  log(await text(net.connect(port, '127.0.0.1')));

  child.disconnect();
  log(
    child.connected,
    child.send('late', (error) => log(error.code)),
  );
  log(await Promise.all([once(child, 'disconnect'), once(child, 'exit')]));
}

async function advanced() {
  const child = start({ serialization: 'advanced' });
  for (let round = 0; round < 20; round++) {
    const values = Array.from({ length: 20 }, () => anyValue(3));
    assert.deepStrictEqual(await echo(child, values), values);
  }
  const circle = { bytes: Buffer.from('a'), error: new RangeError('wrong', { cause: 1 }) };
  const back = await echo(child, Object.assign(circle, { circle, again: circle.bytes }));
  log(back.circle === back, back.again === back.bytes, back.error.name, back.error.message, back.error.cause);
  assert.throws(() => child.send({ method() {} }), /could not be cloned/);
  child.kill();
  log(await once(child, 'close'), child.connected);
}

json().then(advanced);
