// Whole runs of a page, beside jsdom and a newly launched headless Chromium.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { findChromium, OFFLINE } from '../../tests/chromium.mjs';

const JSDOM = 'jsdom@26';
const NODES_A_ROW = 5;

const rows = (nodes) =>
  Array.from(
    { length: nodes / NODES_A_ROW },
    (_, i) => `<li id="r${i}" class="row c${i % 7}"><b>Row ${i}</b><a href="#r${i}">open</a></li>`,
  ).join('');

const COUNTER = `<button id="add">0</button><script>
  new MutationObserver(() => console.log('observed ' + add.textContent)).observe(add, { childList: true });
  add.onclick = () => { add.textContent++; Promise.resolve().then(() => console.log('promise')); };
  add.click();
</script>`;

const searched = (nodes) => `<ul>${rows(nodes)}</ul><script>
  const found = document.querySelectorAll('ul > .c3 a[href]');
  console.log(found.length + ' ' + found[0].closest('li').id + ' ' + document.querySelector('ul').innerHTML.length);
</script>`;

const built = (nodes) => `<ul id="list"></ul><script>
  const list = document.getElementById('list');
  let clicks = 0;
  new MutationObserver((records) => console.log(records.length + ' ' + clicks)).observe(list, { childList: true });
  list.addEventListener('click', () => clicks++);
  for (let i = 0; i < ${nodes / 2}; i++) {
    const item = document.createElement('li');
    item.className = 'row';
    item.textContent = 'Row ' + i;
    list.appendChild(item);
    if (i % 10 === 0) item.click();
  }
  while (list.firstChild) list.removeChild(list.firstChild);
</script>`;

/** It is no dependency of ours, so it goes beside the other peers. */
function installJsdom() {
  const folder = path.join(process.env.XDG_CACHE_HOME ?? path.join(homedir(), '.cache'), 'phased/jsdom');
  if (!existsSync(path.join(folder, 'node_modules/jsdom'))) {
    const flags = ['--prefix', folder, '--no-audit', '--no-fund', '--loglevel=error'];
    execFileSync('npm', ['install', ...flags, JSDOM], { stdio: ['ignore', 'ignore', 'inherit'] });
  }
  return path.join(folder, 'node_modules');
}

/** Chromium prints the page's console to stderr, among its own messages. */
function chromium(bench, file) {
  const launch = `"$0" "$@" 2>&1 >/dev/null | sed -n 's/.*:CONSOLE[^"]*"\\(.*\\)", source: .*/\\1/p'`;
  const sandbox = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const flags = ['--headless', '--disable-gpu', '--enable-logging=stderr', '--dump-dom', ...OFFLINE, ...sandbox];
  return ['sh', '-c', launch, findChromium(), ...flags, `--user-data-dir=${bench.folder()}`, `file://${file}`];
}

export default async function (bench) {
  const contenders = (page) => (size) => {
    const file = path.join(bench.folder({ 'page.html': `<!doctype html>${page(size)}` }), 'page.html');
    const node = path.join(bench.peer('node26'), 'bin/node');
    return {
      phased: [bench.binary, 'run', file],
      jsdom: { argv: [node, bench.file('scripts/jsdom.cjs'), file], env: { NODE_PATH: installJsdom() } },
      chromium: chromium(bench, file),
    };
  };
  await bench.compare({
    name: 'a small page',
    target: { peers: { chromium: 20, jsdom: 5 } },
    contenders: contenders(() => COUNTER),
  });
  const target = { peers: { jsdom: 5 } };
  await bench.compare({ name: 'parse, search and serialize', size: 10_000, target, contenders: contenders(searched) });
  await bench.compare({ name: 'build, click and empty', size: 10_000, target, contenders: contenders(built) });
}
