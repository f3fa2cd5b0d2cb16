// Runs as pictures. Both take them newest first, and draw the newest on the right.
/* global count, dateTime, duration, h, link, plural */
/* exported COLOURS, strip, chart, share */

const STRIP_SLOTS = 20;
const CHART_SLOTS = 30;

const COLOURS = { ok: 'good', failed: 'bad', running: 'busy', stopped: 'faint' };

/** @param {Run} run */
const summary = (run) =>
  `${dateTime(run.started)}: ${run.state === 'running' ? 'running' : `${run.result}, ${duration(run.duration)}`}`;

/** @param {Run[]} runs */
function describe(runs) {
  const total = runs.reduce((sum, run) => sum + run.count, 0);
  return `${count(runs.filter((run) => run.state === 'failed').length)} failed of the last ${plural(total, 'run')}`;
}

/** @param {Run} run @param {Record<string, string | number>} attributes */
const bar = (run, attributes) => h('rect', { class: COLOURS[run.state], ...attributes }, h('title', {}, summary(run)));

/** A failure is taller as well as red, for those who cannot tell the colours apart. @param {Run[]} runs */
function strip(runs) {
  const slots = Array.from({ length: STRIP_SLOTS }, (_, i) => i);
  const paths = [...Map.groupBy(slots, (i) => runs[i]?.state)].map(([state, places]) => {
    const height = state === 'failed' ? 22 : 12;
    const bars = places.map((i) => `M${(STRIP_SLOTS - 1 - i) * 7.5} ${(22 - height) / 2}h5v${height}h-5z`);
    return h('path', { d: bars.join(''), ...(state ? { class: COLOURS[state] } : { opacity: 0.1 }) });
  });
  const frame = { viewBox: `0 0 ${STRIP_SLOTS * 7.5} 22`, preserveAspectRatio: 'none' };
  const label = describe(runs);
  return h('svg', { class: 'strip', ...frame, role: 'img', 'aria-label': label }, h('title', {}, label), ...paths);
}

/** @param {Record<string, string>} place @param {Run[]} runs */
function chart(place, runs) {
  const longest = Math.max(...runs.map((run) => run.duration));
  const slots = Math.max(runs.length, CHART_SLOTS);
  const label = `The longest took ${duration(longest)}, and ${describe(runs)}.`;
  const bars = runs.map((run, i) => {
    const height = Math.max(2, (100 * run.duration) / (longest || 1));
    const href = link({ ...place, run: run.id });
    return bar(run, { x: slots - 0.9 - i, y: 100 - height, width: 0.8, height, 'data-href': href });
  });
  return [
    h('div', { class: 'faint' }, duration(longest)),
    h(
      'svg',
      { class: 'chart', viewBox: `0 0 ${slots} 100`, preserveAspectRatio: 'none', role: 'img', 'aria-label': label },
      ...bars,
    ),
    h('p', { class: 'faint' }, `Since ${dateTime(runs[runs.length - 1].started)}, ${describe(runs)}.`),
  ];
}

/** @param {number} fraction */
const share = (fraction) =>
  h(
    'svg',
    { class: 'share busy', 'aria-hidden': 'true' },
    h('rect', { width: '100%', height: 8, rx: 4, opacity: 0.12 }),
    h('rect', { width: `${100 * fraction}%`, height: 8, rx: 4 }),
  );
