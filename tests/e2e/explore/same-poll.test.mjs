// When a pool request that a socket's callback makes can finish in that same poll.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertOutcomes, exploreScript } from './support.mjs';

/** Runs `before` in the callback that sends a byte, and `onData` when it arrives. That also makes a request and an immediate. */
const script = (before, onData = '') => `
  const idle = () => {}, stat = (then) => fs.stat('.', then);
  const server = net.createServer((socket) => {
    server.close();
    socket.once('data', () => {
      stat(() => log('late'));
      setImmediate(() => (log('immediate'), socket.destroy(), client.destroy()));
      ${onData}
    });
    setImmediate(() => { client.write('x'); ${before} });
  }).listen(8080);
  const client = net.connect(8080, '127.0.0.1');`;

const PORT = 'const { port1, port2 } = new MessageChannel(); port2.postMessage(0);';
const EITHER = ['immediate late', 'late immediate'];

// A name, the script, and every outcome.
const SCRIPTS = [
  ['not if nothing else wakes the loop', script(''), ['immediate late']],
  ['not behind another request of the same callback', script('', 'stat(idle);'), ['immediate late']],
  ['behind an older request that shares nothing with it', script('stat(idle);'), EITHER],
  ['behind a request at the end of a chain', script('stat(() => stat(idle));'), EITHER],
  ['behind a request that a timer makes', script('setTimeout(stat, 500, idle);'), EITHER],
  [
    'but never ahead of the only older request',
    script("stat(() => log('old'));"),
    ['old immediate late', 'old late immediate', 'immediate old late', 'immediate late old'],
  ],
  [
    'ahead of a message that woke the loop',
    script(`${PORT} port1.once('message', () => log('message'));`),
    ['message immediate late', 'late message immediate'],
  ],
  [
    "not if a pool request's callback made it",
    "fs.stat('.', () => { fs.stat('.', () => log('late')); setImmediate(log, 'immediate'); }); fs.stat('.', () => {});",
    ['immediate late'],
  ],
];

for (const [name, source, outcomes] of SCRIPTS) {
  for (const options of [[], ['--no-reduction'], ['--mode', 'node10']]) {
    test(`${name} [${options.join(' ')}]`, async (t) => assertOutcomes(await exploreScript(t, source, options), outcomes));
  }
}

test('the order is found if the immediate ends the program', async (t) => {
  const report = await exploreScript(t, script('stat(idle);', 'setImmediate(process.exit, 0);'));
  assert.ok(report.texts.includes('late immediate'), report.texts.join(', '));
});
