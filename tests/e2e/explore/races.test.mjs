// Every race of tests/races is found and replays; no twin is accused.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { races } from '../../races/index.mjs';
import { phased } from '../support.mjs';
import { explore } from './support.mjs';

const REPLAYS = 100;
const AT_ONCE = 4;

for (const { name, racy, fixed, options } of races) {
  test(`the race ${name} is found, explained and replayed`, async () => {
    const { failure, status } = await explore([...options, racy]);
    assert.equal(status, 1);
    assert.ok(failure.decisions.length > 0, 'the ordinary order should hide it');
    for (let done = 0; done < REPLAYS; done += AT_ONCE) {
      const replay = () => phased(['run', '--schedule', failure.schedule, ...options, racy]);
      for (const run of await Promise.all(Array.from({ length: AT_ONCE }, replay))) {
        assert.deepEqual([run.status, run.lines], [failure.exit, failure.stdout]);
        assert.equal(run.stderr, failure.stderr.map((line) => `${line}\n`).join(''));
      }
    }
  });

  test(`the twin of ${name} is cleared`, async () => {
    const { failure, complete, status } = await explore([...options, fixed]);
    assert.deepEqual([failure, complete, status], [undefined, true, 0]);
  });
}
