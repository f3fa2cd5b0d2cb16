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

describe('explore lists the recorded outputs', { concurrency: 2 }, () => {
  for (const name of readdirSync(folder).filter((file) => /\.(m?js|html)$/.test(file))) {
    const spec = JSON.parse(readFileSync(path.join(folder, name.replace(/\.\w+$/, '.json')), 'utf8'));
    const clicks = (spec.click ?? []).flatMap((selector) => ['--click', selector]);
    for (const mode of ['node', 'node10', 'browser'].filter((each) => spec[each])) {
      test(`${name} [${mode}]`, async () => {
        // The ordinary order always runs, so a case with one recording needs no more time than that.
        const budget = spec[mode].length > 1 ? '30s' : '500ms';
        const { texts } = await explore(['--mode', mode, '--timeout', budget, ...clicks, path.join(folder, name)]);
        const recorded = spec[mode].map((lines) => lines.join(' ')).sort();
        const compared = name in ALLOWS_MORE ? texts.filter((text) => recorded.includes(text)) : texts;
        assert.deepEqual(compared, recorded);
      });
    }
  }
});
