// Prometheus's text format, and its conventions for names.
import assert from 'node:assert/strict';

const SAMPLE = /^(\w+)(?:\{(\w+)="((?:[^"\\]|\\["\\n])*)"\})? (\d+(?:\.\d+)?)$/;
const SUFFIXES = { counter: [''], gauge: [''], summary: ['_sum', '_count'], histogram: ['_bucket', '_sum', '_count'] };

function assertDistinct(list) {
  assert.equal(new Set(list).size, list.length);
}

function assertHistogram(samples) {
  const buckets = samples.filter(({ suffix }) => suffix === '_bucket');
  const bounds = buckets.map(({ label, text }) => (assert.equal(label, 'le'), Number(text.replace('Inf', 'Infinity'))));
  for (const list of [bounds, buckets.map(({ value }) => value)])
    assert.ok(list.every((n, i) => n >= (list[i - 1] ?? 0)));
  assert.equal(bounds.at(-1), Infinity);
  assert.equal(buckets.at(-1).value, samples.find(({ suffix }) => suffix === '_count').value);
}

/** Returns the family's name. */
function assertFamily(block) {
  const [, name, type, rest] = /^# HELP (\w+) \S.*\n# TYPE \1 (\w+)\n([^]*)$/.exec(block) ?? assert.fail(block);
  assert.match(name, /^[a-z][a-z_]*$/);
  assert.doesNotMatch(name, /_(sum|count|bucket|ms|milliseconds)$/);
  assert.equal(name.endsWith('_total'), type === 'counter', name);
  const samples = rest
    .split('\n')
    .slice(0, -1)
    .map((line) => {
      const [, series, label, text, value] = SAMPLE.exec(line) ?? assert.fail(line);
      const suffix = SUFFIXES[type].find((end) => series === name + end) ?? assert.fail(`${line} is not of ${name}`);
      return { suffix, label, text, value: Number(value) };
    });
  assertDistinct(samples.map(({ suffix, text }) => `${suffix} ${text}`));
  if (type === 'histogram') assertHistogram(samples);
  return name;
}

export function assertExposition(text) {
  assert.ok(text.endsWith('\n'));
  assertDistinct(text.split(/^(?=# HELP )/m).map(assertFamily));
}
