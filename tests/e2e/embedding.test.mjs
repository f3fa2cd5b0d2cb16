// The C examples, as built with the tests.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { build, execute } from './support.mjs';

const EXAMPLES = {
  embed: ['tick', 'microtask', 'immediate', 'timer'],
  'embed-libev': ['libev: timer', 'phased: the sum is 500500', 'phased: tick', 'phased: immediate', 'phased: timer'],
};

for (const [name, lines] of Object.entries(EXAMPLES)) {
  test(`examples/${name}.c`, async () => {
    const run = await execute(path.join(build, 'examples', name), []);
    assert.deepEqual([run.status, run.lines], [0, lines]);
  });
}
