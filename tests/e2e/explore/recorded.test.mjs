// Whatever the real runtimes printed for tests/ordering/cases is among explore's outcomes.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { root } from '../support.mjs';
import { explore } from './support.mjs';

const folder = path.join(root, 'tests/ordering/cases');

// Here a rule allows an order that no recording shows. Everywhere else, explore must find nothing more.
const ALLOWS_MORE = {
  'net-connection-lifecycle.js': 'a socket event may lose to the 30 ms timer',
  'pending-phase.js': 'the stat may outlast the busy wait',
  'poll-drains-after-each-callback.js': 'one stat may outlast the busy wait',
  'race-three-delayed-timers.html': 'the turn may be skipped once and then taken',
};

// These searches cannot finish in a test. Each case has one recording, which is the ordinary order, and that always runs.
const UNFINISHED = {
  'rendering-is-not-after-every-task.html': 'a frame may come between any two of its many tasks',
  'window-onerror.html': 'every schedule overflows the stack, which is slow',
  'worker-from-blob.html': 'a thread is interrupted inside a callback',
};

describe('explore lists the recorded outputs', { concurrency: 2 }, () => {
  for (const name of readdirSync(folder).filter((file) => /\.(m?js|html)$/.test(file))) {
    const spec = JSON.parse(readFileSync(path.join(folder, name.replace(/\.\w+$/, '.json')), 'utf8'));
    const clicks = (spec.click ?? []).flatMap((selector) => ['--click', selector]);
    for (const mode of ['node', 'node10', 'browser'].filter((each) => spec[each])) {
      test(`${name} [${mode}]`, async () => {
        const budget = name in UNFINISHED ? '500ms' : '50s';
        const args = ['--mode', mode, '--timeout', budget, ...clicks, path.join(folder, name)];
        const { texts, complete, reason } = await explore(args);
        const recorded = spec[mode].map((lines) => lines.join(' ')).sort();
        const compared = name in ALLOWS_MORE ? texts.filter((text) => recorded.includes(text)) : texts;
        assert.deepEqual(compared, recorded);
        if (!(name in UNFINISHED)) assert.equal(complete, true, reason);
      });
    }
  }
});
