// A script that fails for want of a page is told about browser mode, and no other is.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { phased } from './support.mjs';

for (const [source, hinted] of [
  ['document.title', true],
  ['setTimeout(() => new XMLHttpRequest())', true],
  ['(async () => window.x)()', true],
  ['class A extends HTMLElement {}', true],
  ['documents.title', false],
  ['throw new Error("document is not defined")', false],
]) {
  test(`the hint for ${source}`, async () => {
    const run = await phased(['run', '-e', source]);
    assert.equal(run.status, 1);
    assert.equal(run.stderr.includes('--mode browser'), hinted, run.stderr);
  });
}
