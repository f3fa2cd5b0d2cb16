// Loading, where the result is ours to define. tests/programs holds what must equal Node's.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { folderWith, phased } from './support.mjs';

const run = (t, files, main = Object.keys(files)[0]) => phased([main], { cwd: folderWith(t, files) });

test('a built-in that we lack has only the names that it has in Node', async (t) => {
  const { lines } = await run(t, {
    'main.mjs': `
      import * as tracing from 'node:trace_events';
      import whole from 'node:trace_events';
      const alias = tracing;
      console.log(typeof alias.nonsense, typeof whole.nonsense, typeof whole.createTracing.nonsense);
      console.log(typeof process.dlopen, typeof (await import('node:v8')).writeHeapSnapshot);
      try { alias['create' + 'Tracing'](); } catch (error) { console.log(error.message); }
      await import('./wrong.mjs').catch((error) => console.log(error.name));`,
    'wrong.mjs': `import { nonsense } from 'node:trace_events';`,
  });
  assert.deepEqual(lines, [
    'undefined undefined undefined',
    'undefined undefined',
    'node:trace_events.createTracing is not supported by phased',
    'SyntaxError',
  ]);
});

test('a member that we lack is undefined however it is imported, and a misspelled one does not link', async (t) => {
  const { lines } = await run(t, {
    'main.mjs': `
      import * as fs from 'fs';
      import { Utf8Stream } from 'fs';
      import { Utf8Stream as Passed, readFile } from './all.mjs';
      import { isWorker, isPrimary } from 'cluster';
      console.log(typeof fs.Utf8Stream, typeof Utf8Stream, typeof Passed, typeof readFile, isWorker, isPrimary);
      await import('./wrong.mjs').catch((error) => console.log(error.name));`,
    'all.mjs': `export * from 'fs';`,
    'wrong.mjs': `import { readFileSinc } from 'fs';`,
  });
  assert.deepEqual(lines, ['undefined undefined undefined function false true', 'SyntaxError']);
});

test('a built-in that we lack loads in every way, and its first use names it', async (t) => {
  const { lines } = await run(t, {
    'main.mjs': `
      import http2, { connect, Http2ServerRequest as Request } from 'node:http2';
      import * as inspector from 'inspector';
      import { join } from 'path';
      import { fork } from './passes.mjs';
      import library from './library.cjs';
      const { default: late } = await import('node:trace_events');
      class Mine extends Request {}
      console.log(join('a', 'b'));
      const uses = [() => http2.createServer(), connect, () => new Mine(), () => inspector.open(), fork,
        library.use, library.count, late.createTracing];
      for (const use of uses) try { use(); } catch (error) { console.log(error.message.split(' ')[0]); }`,
    'passes.mjs': `export { start as fork } from 'node:repl';`,
    'library.cjs': `
      const { getDefaultSettings, constants } = require('http2');
      const asTypeScript = (m) => (m.__esModule ? m : { ...m, default: m });
      const asBundler = (m) => Object.assign(Object.create(Object.getPrototypeOf(m)), m);
      for (const star of [asTypeScript, asBundler]) (class extends star(require('http2')).Http2ServerResponse {});
      module.exports = { use: () => getDefaultSettings(), count: () => require('inspector').console.log + 1 };
      console.log({ [constants.HTTP2_HEADER_STATUS]: constants.NGHTTP2_CANCEL });`,
  });
  const names = 'http2.createServer http2.connect http2.Http2ServerRequest inspector.open';
  const more = 'repl.start http2.getDefaultSettings inspector.console.log trace_events.createTracing';
  assert.deepEqual(lines, ["{ ':status': 8 }", 'a/b', ...`${names} ${more}`.split(' ').map((name) => `node:${name}`)]);
});

test('every module of a cycle with a missing import fails with that error', async (t) => {
  const { lines } = await run(t, {
    'main.mjs': `for (const name of 'abab') await import('./' + name + '.mjs').catch((e) => console.log(e.code));`,
    'a.mjs': `import './b.mjs'; import './gone.mjs';`,
    'b.mjs': `import './a.mjs';`,
  });
  assert.deepEqual(lines, Array(4).fill('ERR_MODULE_NOT_FOUND'));
});

test('a chain of imports too deep for the stack is an error', async (t) => {
  const { lines, status } = await run(t, {
    'main.mjs': `
      import { createRequire } from 'module';
      const require = createRequire(import.meta.url);
      const dive = () => { try { dive(); } catch { require('./a.mjs'); } };
      try { dive(); } catch {}
      console.log('alive');`,
    'a.mjs': `import './b.mjs';`,
    'b.mjs': `import './a.mjs'; import './c.mjs';`,
    'c.mjs': ``,
  });
  assert.deepEqual([lines, status], [['alive'], 0]);
});

const SAVED_AS = {
  'a BOM': (text) => `\ufeff${text}`,
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'UTF-16LE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'UTF-16BE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
};

for (const [name, save] of Object.entries(SAVED_AS)) {
  test(`files saved with ${name} load as plain ones do`, async (t) => {
    const files = {
      'main.js': `#!/usr/bin/env phased\nimport { a } from './a.cjs';\nimport b from '#b';\nconsole.log(a, b); // end`,
      'a.cjs': `#!/usr/bin/env phased\nexports.a = require('./a.json'); // end`,
      'a.json': '"é😀"\n',
      'b.js': `export default 'ü';`,
      'package.json': '{\n"type": "module", "imports": {"#b": "./b.js"}}',
    };
    const saved = Object.fromEntries(Object.entries(files).map(([file, text]) => [file, save(text)]));
    const { stdout, stderr } = await run(t, saved);
    assert.equal(stdout, 'é😀 ü\n', stderr);
  });
}

test('random graphs of both kinds of module run once each, imports first', async (t) => {
  let seed = 7;
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const files = { 'main.mjs': '' };
  const expected = [];
  for (let graph = 0; graph < 30; graph++) {
    const names = Array.from({ length: 2 + below(8) }, (_, i) => `${graph}-${i}.${below(3) ? 'mjs' : 'cjs'}`);
    const kindOf = (name) => name.slice(-3);
    // An ES module may import anything, so there are cycles. CommonJS requires only its own kind.
    const needs = new Map(
      names.map((name) => [
        name,
        names.filter((other) => !below(3) && (kindOf(name) === 'mjs' || kindOf(other) === 'cjs')),
      ]),
    );
    for (const [name, others] of needs) {
      const take = (other) => (kindOf(name) === 'mjs' ? `import './${other}';` : `require('./${other}');`);
      files[name] = `${others.map(take).join('')} console.log('${name}');`;
    }
    const seen = new Set();
    const visit = (name) => seen.has(name) || (seen.add(name), needs.get(name).forEach(visit), expected.push(name));
    visit(names[0]);
    files['main.mjs'] += `await import('./${names[0]}');\n`;
  }
  assert.deepEqual((await run(t, files)).lines, expected);
});
