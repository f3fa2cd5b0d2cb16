// Browser mode from the command line. What Chromium can confirm is in tests/scripts/web and tests/ordering.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import path from 'node:path';
import { test } from 'node:test';
import { folderWith, phased, root } from './support.mjs';

const clicking = (selectors) => selectors.flatMap((selector) => ['--click', selector]);
const script = (code, ...args) => phased(['run', '--mode', 'browser', ...args, '-e', code]);
const page = (t, files, ...args) => phased(['run', 'page.html', ...args], { cwd: folderWith(t, files) });

async function prints(running, lines) {
  const run = await running;
  assert.deepEqual({ lines: run.lines, status: run.status }, { lines, status: 0 }, run.stderr);
  return run;
}

async function fails(running, status, message) {
  const run = await running;
  assert.match(run.stderr, message);
  assert.equal(run.status, status);
  return run;
}

// ---- The classics ----

const example = (name, ...selectors) =>
  phased(['run', path.join(root, 'examples', name), '--clock', 'virtual', ...clicking(selectors)]);

test("microtasks run between the listeners of a user's click, and not of a script's", async () => {
  await prints(
    example('click-order.html', '#inner'),
    'click promise mutate click promise mutate timeout timeout'.split(' '),
  );
  await prints(
    example('click-order.html', '#scripted'),
    'click click promise mutate promise timeout timeout'.split(' '),
  );
});

test('a click waits for the running task, then goes first', () =>
  prints(example('click-waits.html', '#button@100ms'), [
    'long callback starts',
    'long callback ends',
    'click',
    'next timer',
  ]));

test('a change is observed at once and waits for its frame', async () => {
  const later = [2, 3, 4, 5, 6].map((n) => `timer ${n}`);
  const run = await prints(example('frame-after-timers.html', '#start'), [
    'timer 1',
    'observer sees red',
    ...later,
    'frame',
  ]);
  assert.equal(run.stderr, '[alert] The text is red\n');
});

test('timers and a worker let frames and clicks in, and microtasks starve them', async () => {
  const run = (way) => example('long-computation.html', `#${way}@0`, '#poke@100ms');
  await prints(run('timers'), ['start', 'frame', 'click', 'done']);
  await prints(run('microtasks'), ['start', 'done', 'click', 'frame']);
  await prints(run('worker'), ['start', 'frame', 'click', 'done']);
});

// ---- Clicks ----

const BUTTONS = ['--html', '<button id="a"></button><button id="b" title="x@1"></button>'];

test('each click waits for the work of the one before', () => {
  const code = `onclick = ({ target }) => { console.log(target.id); setTimeout(console.log, 5, 'settled'); };
    setTimeout(console.log, 5, 'first');`;
  return prints(script(code, ...BUTTONS, ...clicking(['#a', '[title="x@1"]'])), [
    'first',
    'a',
    'settled',
    'b',
    'settled',
  ]);
});

test('a click comes although the page never settles', () => {
  const code = `const interval = setInterval(() => {}, 10);
    let frame = requestAnimationFrame(function again() { frame = requestAnimationFrame(again); });
    let idle = requestIdleCallback(function again() { idle = requestIdleCallback(again); });
    a.onclick = () => { clearInterval(interval); cancelAnimationFrame(frame); cancelIdleCallback(idle); console.log('stopped'); };`;
  return prints(script(code, ...BUTTONS, '--clock', 'virtual', '--click', '#a'), ['stopped']);
});

test('a click is a press, a change of focus and a release', () => {
  const types = ['pointerdown', 'mousedown', 'focusin', 'pointerup', 'mouseup', 'click'];
  const code = `for (const type of ${JSON.stringify(types)}) addEventListener(type, (e) => console.log(e.type));`;
  return prints(script(code, ...BUTTONS, '--click', '#a'), types);
});

test('a bad click is a usage error', async () => {
  await fails(script('', ...BUTTONS, '--click', '#c'), 2, /#c: no element matches/);
  await fails(script('', ...BUTTONS, '--click', 'p >'), 2, /not a valid selector/);
  await fails(script('', ...BUTTONS, '--click', '#a@soon'), 2, /'soon' is not a delay/);
});

// ---- The loop ----

test('slow frames do not starve timers', () => {
  const code = `let going = true;
    (function frame() { if (going) requestAnimationFrame(frame); for (const end = Date.now() + 20; Date.now() < end; ); })();
    setTimeout(() => console.log((going = false)), 100);`;
  return prints(script(code, '--clock', 'virtual'), ['false']);
});

test('a page waits for an abort timeout only if it listens', () =>
  prints(
    script(`AbortSignal.timeout(1e9); AbortSignal.any([AbortSignal.timeout(1)]).onabort = () => console.log('heard')`),
    ['heard'],
  ));

// ---- Snippets ----

test('--html takes markup or a file', async (t) => {
  const cwd = folderWith(t, { 'around.html': '<p id="p">from a file</p>', 'bare.js': 'console.log(p.textContent)' });
  await prints(phased(['run', 'bare.js', '--html', 'around.html'], { cwd }), ['from a file']);
  await prints(phased(['run', 'bare.js', '--html', '<p id="p">inline'], { cwd }), ['inline']);
  await fails(phased(['run', 'bare.js', '--html', 'lost.html'], { cwd }), 2, /cannot read lost\.html/);
  await fails(phased(['run', 'around.html', '--html', '<p>'], { cwd }), 2, /is a page already/);
});

test('a page with no script says so', async (t) => {
  await fails(page(t, { 'page.html': '<p>text' }), 0, /has no script/);
  const run = await prints(page(t, { 'page.html': '<p onclick="console.log(1)">' }, '--click', 'p'), ['1']);
  assert.equal(run.stderr, '');
});

test('a page reads the same however it was saved', async (t) => {
  const html =
    '<meta charset="iso-8859-1">\r\n<p id="p">caf\xe9\r\n</p><script>console.log(escape(p.textContent))</script>';
  const marked = Buffer.from(`\ufeff${html}\ufffd`, 'utf16le');
  const saved = [
    Buffer.from(html, 'latin1'),
    Buffer.from(html.replace('iso-8859-1', 'no-such-charset'), 'latin1'),
    Buffer.from(html.replace(/<meta.*/, ''), 'latin1'),
    Buffer.from(html.replace(/<meta.*/, '')),
    Buffer.from(html.replace('iso-8859-1', 'utf-16')),
    Buffer.from(`\ufeff${html}\ufffd`),
    marked,
    Buffer.from(marked).swap16(),
  ];
  for (const bytes of saved) await prints(page(t, { 'page.html': bytes }), ['caf%E9%0A']);
});

test("a page's charset is the first that is really declared, and its scripts' too", (t) => {
  const html = `<!-- <meta charset="koi8-r"> ${'.'.repeat(2000)} -->
    <meta http-equiv="Content-Type" content="text/html; charset=windows-1251">
    <script>console.log(document.characterSet, '\xe4\xe0')</script><script src="a.js"></script>`;
  const files = { 'page.html': Buffer.from(html, 'latin1'), 'a.js': Buffer.from('console.log("\xe4\xe0")', 'latin1') };
  return prints(page(t, files), ['windows-1251 да', 'да']);
});

test('control characters in a page stay as they are', (t) =>
  prints(page(t, { 'page.html': '<script>console.log(escape("\x1b\x7f\x85\uffff"))</script>' }), ['%1B%7F%85%uFFFF']));

test('a page and its scripts may have any name, and be saved in any way', async (t) => {
  const cwd = folderWith(t, {
    'mes pages #1/à lire.HTML': '<script src="é a.js"></script>\r\n<script src="b.js"></script>',
    'mes pages #1/é a.js': '\ufeffconsole.log(escape(`é\r\n`))',
    'mes pages #1/b.js': Buffer.from('\ufeffconsole.log("ü")\r\n', 'utf16le'),
  });
  await prints(phased(['run', 'mes pages #1/à lire.HTML'], { cwd }), ['%E9%0A', 'ü']);
});

test('a trace tells which changes a frame made visible', async () => {
  const code = "setTimeout(() => { a.style.color = 'red'; b.textContent = 'hi'; b.remove(); b.id = 'unseen'; })";
  const { stdout, stderr } = await script(code, ...BUTTONS, '--trace', '-');
  const shown = Array.from(`${stdout}${stderr}`.matchAll(/shows (.*)/g), ([, change]) => change);
  assert.deepEqual(shown, ['#a style.color = red', '#b text = "hi"', 'body lost #b']);
});

test('a bare script with import or await is a module', async (t) => {
  const cwd = folderWith(t, {
    'main.js': "import n from './n.js'; console.log(await n, this)",
    'n.js': 'export default 1',
  });
  await prints(phased(['run', '--mode', 'browser', 'main.js'], { cwd }), ['1 undefined']);
  await prints(script('var await = 1; console.log(window.await)'), ['1']);
  await fails(script('await 1;\n\n1 +* 2'), 1, /SyntaxError[^]*:3:/);
});

test('--polyfill adds what bundlers do, and an error mentions it', async () => {
  const code =
    "setImmediate(console.log, 'immediate'); clearImmediate(setImmediate(console.log)); process.nextTick(console.log, 'tick')";
  await prints(script(code, '--polyfill'), ['tick', 'immediate']);
  await fails(script(code), 1, /ReferenceError[^]*--polyfill/);
});

test('the console shows elements and events on one line', () =>
  prints(
    script(
      'a.onclick = (e) => console.log(e); console.log(a, document.body.childNodes[0].childNodes)',
      '--html',
      '<p id="a">Hi\n you</p>',
      '--click',
      'p',
    ),
    [
      '<p id="a">Hi you</p> NodeList(1) [ #text "Hi you" ]',
      `PointerEvent {type: 'click', target: <p id="a">Hi you</p>, isTrusted: true}`,
    ],
  ));

test('dialogs are dismissed when nobody is there', async () => {
  const run = await prints(script("console.log(alert('a'), confirm('b'), prompt('c', 'd'))"), ['undefined false null']);
  assert.equal(run.stderr, '[alert] a\n[confirm] b\n[prompt] c\n');
});

test("a script's own globals outrank the window's", () =>
  prints(
    script(
      'var a = 1, event = 2; let top = 3; class Node {} function Text() {} b = 4; console.log(a, event, top, Node, Text, b)',
      ...BUTTONS,
    ),
    ['1 2 3 [class Node] [Function: Text] 4'],
  ));

// ---- Failures ----

test("an uncaught error names the page's own line, and the page carries on", async (t) => {
  const html = '<p>\r\n<script>\r\n  null.x\r\n</script>\r\n<b onclick="oops()"></b><script>console.log("on")</script>';
  const run = await fails(
    page(t, { 'page.html': html }, '--click', 'b'),
    1,
    /^Uncaught TypeError.*\n.*page\.html:3:8\nUncaught Ref.*\n.*page\.html:5:/,
  );
  assert.deepEqual(run.lines, ['on']);
  await fails(script('Promise.reject(new Error("lost"))'), 1, /^Uncaught \(in promise\) Error: lost/);
});

test('a script that is missing fires error and fails the run', async (t) => {
  const html = ['src="a.js"', 'type="module" src="b.js"', 'type="module" src="c.js"']
    .map((attributes, i) => `<script ${attributes} onerror="console.log(${i})"></script>`)
    .join('');
  const run = await fails(page(t, { 'page.html': html, 'c.js': 'import "./d.js"' }), 1, /a\.js[^]*b\.js[^]*d\.js/);
  assert.deepEqual(run.lines, ['0', '1', '2']);
});

test('scripts and modules come over HTTP, and load waits for async ones', async (t) => {
  const files = {
    '/classic.js': 'console.log("classic")',
    '/a.js': '// import "./unwanted.js"\nexport * from "./b.js"',
    '/b.js': 'export const b = "module"',
    '/late.js': 'console.log("async")',
  };
  const asked = [];
  const server = createServer(({ url }, response) => response.end(files[(asked[asked.length] = url)])).listen(
    0,
    '127.0.0.1',
  );
  t.after(() => server.close());
  await once(server, 'listening');
  const site = `http://127.0.0.1:${server.address().port}`;
  const html = `<body onload="console.log('load')"><script src="${site}/classic.js"></script><script type="module">
    import { b } from '${site}/a.js';
    console.log(b);
    document.body.append(Object.assign(document.createElement('script'), { src: '${site}/late.js' }));
  </script>`;
  await prints(page(t, { 'page.html': html }), ['classic', 'module', 'async', 'load']);
  assert.deepEqual(asked, Object.keys(files));
});

// ---- Limits ----

test('deep trees need no recursion, and deep markup is flattened', () => {
  const code = `let node = document.body;
    for (let i = 0; i < 50000; i++) node = node.appendChild(document.createElement('i'));
    const top = document.querySelector('i');
    console.log(top.cloneNode(true).outerHTML.length, document.querySelectorAll('p > i i:empty').length, node.click());
    top.innerHTML = '<span>'.repeat(2000);
    let depth = 0;
    for (node = top; (node = node.lastChild); ) depth++;
    console.log(depth, top.querySelectorAll('span').length);`;
  return prints(script(code), ['350000 0 undefined', '513 2000']);
});

test('a very deep tree can be read, moved, observed and collected', () => {
  const code = `let top = document.createElement('b');
    const leaf = top;
    for (let i = 0; i < 200000; i++) {
      const outer = document.createElement(i % 1000 ? 'i' : 'template');
      (i < 3000 ? outer.content ?? outer : outer).append(top);
      top = outer;
    }
    const other = document.implementation.createHTMLDocument();
    new MutationObserver((records) => console.log(records.length)).observe(other, { childList: true, subtree: true });
    const copy = other.body.appendChild(top.cloneNode(true));
    const last = copy.querySelector(':not(:has(*))');
    last.dispatchEvent(new Event('x', { bubbles: true }));
    console.log(copy.isEqualNode(top), last.compareDocumentPosition(copy), leaf.ownerDocument === document);
    try {
      leaf.append(top);
    } catch ({ name }) {
      console.log(name);
    }
    copy.remove();`;
  return prints(script(code), ['true 10 true', 'HierarchyRequestError', '2']);
});

test('a script that runs in the middle of a DOM call cannot break the tree', () => {
  const code = `const { body } = document;
    const fill = () => (body.innerHTML = '<p><input type="radio"><i id="x" onclick="1"></i></p>'.repeat(50));
    const emptying = (text) => ({ toString: () => ((body.textContent = ''), text) });
    for (const act of [
      () => (body.firstChild.textContent = emptying('text')),
      () => (body.firstChild.outerHTML = emptying('<b>')),
      () => body.firstChild.setAttribute(emptying('id'), emptying('x')),
      () => (x.attributes[0].value = emptying('y')),
      () => body.firstChild.after(emptying('text'), body.lastChild),
      () => body.append(Object.assign(document.createElement('script'), { text: 'document.body.innerHTML = ""' }), 'text'),
    ]) {
      fill();
      act();
      console.log(body.children.length, document.getElementById('x'));
    }
    fill();
    RegExp.prototype.test = () => (body.textContent = '');
    try {
      body.querySelectorAll(':checked');
    } catch ({ message }) {
      console.log(message, body.children.length);
    }`;
  const refusal = 'A tree cannot change while a selector is being matched. 50';
  return prints(script(code), [...Array(6).fill('0 null'), refusal]);
});

test("markup that trips one of gumbo's assertions does not end the process", () => {
  // A gumbo built without them parses it.
  const code = `try {
      document.body.innerHTML = '<table><svg><desc><![CDATA[x]]>a</desc>';
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
    }
    document.body.innerHTML = '<p>next';
    console.log(document.body.innerHTML);`;
  return prints(script(code), ['<p>next</p>']);
});

test('any tag soup parses or throws, and its tree is sound', () => {
  const code = `let seed = 1;
    const pick = (choices) => choices[(seed = (seed * 48271) % 2147483647) % choices.length];
    const tags = 'a b p table tr td select option svg math mi desc template frameset noscript form x-y html body title'.split(' ');
    const piece = () => pick(['<TAG>', '<TAG>', '<TAG id=x>', '</TAG>', 'text', '<![CDATA[x]]>', '</>', '<!--']).replace('TAG', pick(tags));
    let sound = 0;
    for (let i = 0; i < 2000; i++) {
      const host = document.createElement(pick(tags));
      try {
        host.innerHTML = Array.from({ length: 12 }, piece).join('');
      } catch (error) {
        if (!/misnested/.test(error.message)) throw error;
      }
      sound += host.cloneNode(true).innerHTML === host.innerHTML && [...host.querySelectorAll('*')].every((each) => host.contains(each));
    }
    console.log(sound);`;
  return prints(script(code), ['2000']);
});
