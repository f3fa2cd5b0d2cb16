// The parts of the trace page that need no browser: how it reads a log, and its terminal.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { Dice, seeded } from '../../fuzz/random.mjs';
import { root } from '../support.mjs';
import { inFolder } from './support.mjs';

const scripts = ['terminal', 'model', 'questions'].map((name) =>
  readFileSync(path.join(root, `inspect/viewer/${name}.js`), 'utf8'),
);
const { Terminal, readLog, markRace, markOf } = new Function(
  `${scripts.join('\n')} return { Terminal, readLog, markRace, markOf };`,
)();

async function runsOf(t, source, args) {
  const { read } = await inFolder(t, source, [...args, '--trace', 't.html', 'a.js']);
  return JSON.parse(/<script id="data"[^>]*>(.*?)<\/script>/s.exec(read('t.html'))[1]).logs.map(readLog);
}

test('a line is what a row of cells would hold, however its writes are split', () => {
  for (let seed = 1; seed <= 300; seed++) {
    const { pick, between } = new Dice(seeded(seed));
    let [cells, column, output] = [[], 0, ''];
    const type = (text) => [text, () => [...text].forEach((letter) => (cells[column++] = letter))];
    const moves = [
      ...['a', 'bc', 'defg', 'hijklmn'].map(type),
      ['\r', () => (column = 0)],
      ['\b', () => (column = Math.max(0, column - 1))],
      ['\x1b[3D', () => (column = Math.max(0, column - 3))],
      ['\x1b[2C', () => (column += 2)],
      ['\x1b[5G', () => (column = 4)],
      ['\x1b[K', () => cells.splice(column)],
      ['\x1b[1K', () => cells.fill(' ', 0, column + 1)],
      ['\x1b[2K', () => (cells = [])],
      ['\x1b[31m', () => {}],
    ];
    for (let i = 0; i < 20; i++) {
      const [text, effect] = pick(moves);
      output += text;
      effect();
    }
    const terminal = new Terminal();
    for (let at = 0; at <= output.length;) terminal.write(`${output}\n`.slice(at, (at += between(1, 6))), 'stdout', at);
    const wanted = Array.from(cells, (cell = ' ') => cell).join('');
    assert.equal(terminal.lines[0].text.trimEnd(), wanted.trimEnd(), JSON.stringify(output));
  }
});

test('a comparison shows what it has of a run that was killed, early or late', async (t) => {
  for (const count of [0, 5000]) {
    const source = `for (let i = 0; i < ${count}; i++) console.log(i);
globalThis.process?.kill(process.pid, 'SIGKILL');`;
    const [killed, whole] = await runsOf(t, source, ['compare', '--modes=node,browser']);
    assert.deepEqual(killed.sources.get('a.js'), source.split('\n'));
    assert.deepEqual([killed.steps.at(-1).status, whole.steps.at(-1).status], [undefined, 0]);
    assert.equal(killed.terminal.lines.length > 0, count > 0);
    killed.terminal.lines.forEach(({ text }, i) => assert.equal(text, String(i)));
  }
});

test("a racer's letter goes to the end of its chain of microtasks", async (t) => {
  const source = `async function later(word) {
  for (let i = 0; i < 200; i++) await null;
  console.log(word);
}
setTimeout(later, 0, 'timer');
setImmediate(later, 'immediate');`;
  const { outcomes } = JSON.parse((await inFolder(t, source, ['explore', '--json', 'a.js'])).stdout);
  const runs = await runsOf(t, source, ['run', '--schedule', outcomes[1].schedule]);
  markRace(runs);
  const marks = runs.map(({ steps, terminal }) => terminal.lines.map(({ step }) => markOf(steps[step].running)));
  assert.deepEqual(marks, [
    ['A', 'B'],
    ['B', 'A'],
  ]);
});

test('a callback that is simply over is not told as cancelling itself', async (t) => {
  const source = `require('child_process').exec('true', () => {});
const interval = setInterval(() => clearInterval(interval));`;
  const [{ steps, queues }] = await runsOf(t, source, ['run']);
  const own = steps.filter(({ type, subject, running }) => type === 'cancelled' && subject.name === running?.name);
  assert.deepEqual(
    own.map(({ subject }) => subject.name),
    ['interval'],
  );
  assert.ok([...queues.values()].flat().every(({ until }) => until < steps.length));
});
