// Seeded random values and URLs, checked inside phased against what must hold of them all.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { phased } from '../support.mjs';

function randomFrom(seed) {
  const below = (count) => ((seed = (Math.imul(seed, 1103515245) + 12345) >>> 0) >>> 8) % count;
  return { below, pick: (items) => items[below(items.length)] };
}

/** Runs a function of this file in phased, and returns what it returned. */
async function inPhased(program, ...args) {
  const source = `${randomFrom}; Promise.resolve((${program})(...${JSON.stringify(args)})).then((result) => console.log(JSON.stringify(result)))`;
  const run = await phased(['run', '-'], { input: source });
  assert.equal(run.status, 0, run.stderr || run.signal);
  return JSON.parse(run.stdout);
}

function cloneGraphs(seed, rounds) {
  const { below, pick } = randomFrom(seed);
  const scalars = [
    undefined,
    null,
    true,
    0,
    -0,
    7,
    0.5,
    2 ** 31,
    NaN,
    3n,
    2n ** 70n,
    '',
    'a',
    'é\udc00',
    'x'.repeat(300),
  ];
  const keys = ['a', 'b', '0', '1', '5', '4294967295', '', 'é', '__proto__'];

  function generate(made, depth) {
    if (!depth || !below(4)) return made.length && !below(3) ? pick(made) : pick(scalars);
    const buffer = made.find((value) => value instanceof ArrayBuffer) ?? Uint8Array.of(1, below(99), 3, 4).buffer;
    const leaves = [
      new Date(below(1e6)),
      /a/gy,
      Object(1),
      buffer,
      new Uint16Array(buffer, 2),
      new DataView(buffer, 1),
    ];
    const value = pick([{}, {}, [], [], new Map(), new Set(), new TypeError('m'), pick(leaves)]);
    made.push(value);
    const child = () => generate(made, depth - 1);
    const define = (key) =>
      Reflect.defineProperty(value, key, { value: child(), enumerable: true, configurable: true });
    for (let count = leaves.includes(value) ? 0 : below(6); count; count--) {
      if (value instanceof Map) value.set(child(), child());
      else if (value instanceof Set) value.add(child());
      else if (value instanceof Error) define('cause');
      else define(Array.isArray(value) && below(3) ? value.length : pick(keys));
    }
    return value;
  }

  // Equal texts mean equal shapes, with the same objects shared in the same places.
  function shapeOf(value, seen) {
    if (Object(value) !== value) return `${typeof value} ${Object.is(value, -0) ? '-0' : String(value)}`;
    if (seen.includes(value)) return `#${seen.indexOf(value)}`;
    seen.push(value);
    let parts = [value.length, ...Object.entries(value).flat()];
    if (value instanceof Map || value instanceof Set) parts = [...value.entries()].flat();
    else if (value instanceof Error) parts = [value.message, value.stack, value.cause];
    else if (value instanceof ArrayBuffer) parts = [...new Uint8Array(value)];
    else if (ArrayBuffer.isView(value)) parts = [value.buffer, value.byteOffset, value.byteLength];
    else if ([Date, RegExp, Number].some((Kind) => value instanceof Kind)) parts = [`${value.valueOf()}`];
    return `${Object.getPrototypeOf(value).constructor.name}(${parts.map((part) => shapeOf(part, seen))})`;
  }

  const { port1, port2 } = new MessageChannel();
  const throughPort = (value) => (
    port1.postMessage(value),
    require('worker_threads').receiveMessageOnPort(port2).message
  );
  const wrong = [];
  let objects = 0;
  for (let round = 0; round < rounds; round++) {
    const originals = [];
    const value = generate([], 4);
    const shape = shapeOf(value, originals);
    objects += originals.length;
    for (const clone of [structuredClone, throughPort]) {
      const copies = [];
      if (shapeOf(clone(value), copies) !== shape || copies.some((copy) => originals.includes(copy))) wrong.push(shape);
    }
  }
  return { wrong, objects };
}

test('a clone has the shape of its original, and shares no object with it', async () => {
  const { wrong, objects } = await inPhased(cloneGraphs, 1, 400);
  assert.deepEqual(wrong, []);
  assert.ok(objects > 2000, `only ${objects} objects were made`);
});

test('no depth of nesting, of values or of ports in messages, overflows the stack', async () => {
  const depths = await inPhased(() => {
    let nested = null;
    for (let i = 0; i < 200_000; i++) nested = i % 2 ? [nested] : new Map([[0, nested]]);
    let depth = 0;
    for (let copy = structuredClone(nested); copy; copy = copy.get ? copy.get(0) : copy[0]) depth++;

    let carrier = new MessageChannel().port1;
    for (let i = 0; i < 5000; i++) {
      const { port1, port2 } = new MessageChannel();
      port1.postMessage(0, [carrier]);
      carrier = port2;
    }
    return new Promise((resolve) => carrier.close(() => resolve(depth)));
  });
  assert.equal(depths, 200_000);
});

function parseUrls(seed, rounds, odd) {
  const { below, pick } = randomFrom(seed);
  const starts = ['http://', 'HTTPS://', 'ws:\\\\', '//', '/', '', ''];
  const hosts = ['a.b', '0u:p%@H.x:80', '0x7f.1', '[0:0::1]:443', 'bücher.de', '0a:99999', '1.2.3.256'];
  hosts.push('0x.010.1.', '1.0x1g', '[::ffff:1.2.3.4]', '[1:0:0:2::]', 'a~41:0080', 'u@v:@%41');
  const pieces = ['/', '//', '~2F', '/a', '/..', '/.', '/%2E', '\\', ' ', 'é', '%', '?q', "'", '#f', '\t', '"'];
  if (odd) {
    starts.push('file:', 'file://', 'x:', 'x://', 'blob:');
    pieces.push('/C|', '@', ':', '//', '\0', '\ud800', '^', '[');
  }
  const text = () =>
    pick(starts) +
    pick(hosts) +
    (odd ? '' : pick(['/', '\\', '?'])) +
    Array.from({ length: below(6) }, () => pick(pieces)).join('');
  const hrefOf = (...given) => {
    try {
      return new URL(...given).href;
    } catch (error) {
      return error.code;
    }
  };
  return Array.from({ length: rounds }, () => {
    const input = text();
    const href = hrefOf(input, odd ? text() : 'https://base/a/b?c');
    return { input, href, again: hrefOf(href) };
  });
}

test('ordinary URLs parse as in the Node that runs the tests', async () => {
  assert.deepEqual(await inPhased(parseUrls, 2, 3000, false), parseUrls(2, 3000, false));
});

test("a URL's text parses to itself", async () => {
  const results = (await inPhased(parseUrls, 3, 3000, true)).filter(({ href }) => href !== 'ERR_INVALID_URL');
  assert.ok(results.length > 500);
  assert.deepEqual(
    results.filter(({ href, again }) => href !== again),
    [],
  );
});

test('any pairs survive a query, and any path a file: URL', async () => {
  const wrong = await inPhased(() => {
    const { below, pick } = randomFrom(4);
    const { fileURLToPath, pathToFileURL } = require('url');
    const text = () => Array.from({ length: below(6) }, () => pick([...'a &=+%?#\\\n\t|:é😀', '%41'])).join('');
    return Array.from({ length: 1000 }, () => [text(), text()]).filter(([name, value]) => {
      const url = new URL('http://a');
      url.searchParams.append(name, value);
      const path = `/x${name}/${value}`;
      return new URL(url.href).searchParams.get(name) !== value || fileURLToPath(pathToFileURL(path).href) !== path;
    });
  });
  assert.deepEqual(wrong, []);
});

test('a host and path past the limit are refused by name, and a query has none', async () => {
  const results = await inPhased(() => {
    const path = '%'.repeat(2 * 2 ** 20 - 'h/'.length);
    const outcomes = [
      [`http://h/${path}`],
      [`http://h/?${path}${path}`],
      [`http://hh/${path}`],
      ['%/a', `http://h/${path.slice(1)}/`],
    ];
    return outcomes.map((given) => {
      try {
        return new URL(...given).href === given[0];
      } catch (error) {
        return [error.code, error.message, URL.canParse(...given)].join(' ');
      }
    });
  });
  const refusal = 'ERR_INVALID_URL Invalid URL: its host and path are longer than 2 MiB false';
  assert.deepEqual(results, [true, true, refusal, refusal]);
});

test('URLs and requests do not load libcurl', async () => {
  const loaded = await inPhased(() => {
    const url = require('url');
    const hasCurl = () => require('fs').readFileSync('/proc/self/maps', 'utf8').includes('libcurl');
    url.fileURLToPath(new URL('../b', url.pathToFileURL('é')));
    new Request('https://example.com:8443/');
    return [new URL('http://0x7f.1').host, hasCurl()];
  });
  assert.deepEqual(loaded, ['127.0.0.1', false]);
});
