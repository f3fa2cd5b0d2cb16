// One job: its state, its buttons, its runs and the output of one of them.
/* global card, chart, COLOURS, count, dateTime, duration, h, link, note, relative, traceLink */
/* exported badge, buttons, lastResult, jobView */

/** @param {Job} job @returns {[string, string]} a word, and its colour */
function condition(job) {
  if (job.failing) return ['Failing', 'bad'];
  if (job.running) return ['Running', 'busy'];
  if (job.paused) return ['Paused', 'warn'];
  if (job.state === 'disabled') return ['Disabled', 'faint'];
  if (job.state === 'backoff') return ['Retrying', 'warn'];
  if (job.state === 'queued') return ['Queued', 'busy'];
  if (!job.last_run) return ['New', 'faint'];
  return job.ok ? ['OK', 'good'] : ['Failed', 'warn'];
}

/** @param {Job} job */
function badge(job) {
  const [word, colour] = condition(job);
  return h('span', { class: `badge ${colour}` }, word);
}

/** @param {Job} job @param {string} label */
const button = (job, label) =>
  h(
    'button',
    { 'data-action': label.toLowerCase(), 'data-job': job.name, 'aria-label': `${label} ${job.name}` },
    label,
  );

/** @param {Job} job */
const buttons = (job) => [button(job, job.running ? 'Kill' : 'Run'), button(job, job.paused ? 'Resume' : 'Pause')];

/** @param {Job} job @param {number} now */
const lastResult = (job, now) =>
  job.last_run ? `${job.result}, ${relative(job.last_run, now)}` : job.running ? 'in its first run' : 'not run yet';

/** @param {JobDetails} details */
function facts({ job, uptime, now }) {
  const pairs = [
    ['Uptime, 24 hours', uptime.day],
    ['Uptime, 7 days', uptime.week],
    ['Uptime, 30 days', uptime.month],
    ['Next run', job.paused ? 'paused' : job.next ? relative(job.next, now) : ''],
  ];
  const entries = pairs.map(([name, value]) => h('div', {}, h('dt', {}, name), h('dd', {}, value || '–')));
  return h('dl', { class: 'card facts' }, ...entries);
}

/** @param {JobDetails} details @param {Record<string, string>} place */
function output({ runs, shown }, place) {
  if (!shown) return card('Output', note(place.run ? 'That run is no longer stored.' : 'No run is stored.'));
  const run = runs.find(({ id }) => id === shown.id);
  const going = run?.state === 'running';
  return card(
    'Output',
    run && h('p', { class: COLOURS[run.state] }, `${dateTime(run.started)}: ${going ? 'running' : run.result}`),
    shown.output
      ? h('pre', { id: 'output', tabindex: 0, 'data-key': shown.id }, shown.output)
      : note(going ? 'It has written nothing yet.' : 'It wrote nothing.'),
  );
}

/** @param {Run} run @returns {[string, string]} */
function runLines(run) {
  if (run.state === 'running') return ['running', run.cause];
  if (run.count > 1) return [`${count(run.count)} successes`, `${duration(run.duration)} on average`];
  return [run.result, `${duration(run.duration)} · ${run.cause}`];
}

/** @param {JobDetails} details @param {Record<string, string>} place */
function runList({ job, runs, shown, page_size, now }, place) {
  const items = runs.map((run) => {
    const [result, more] = runLines(run);
    const href = link({ ...place, run: run.id });
    return h(
      'li',
      { 'data-key': run.id },
      h(
        'a',
        { href, 'aria-current': run.id === shown?.id, title: dateTime(run.started) },
        h('div', { class: COLOURS[run.state] }, result),
        h('div', { class: 'faint' }, `${relative(run.started, now)} · ${more}`),
      ),
    );
  });
  const older = runs.length === page_size && link({ job: job.name, before: runs[page_size - 1].id });
  return card(
    'Runs',
    items.length ? h('ul', { class: 'runs' }, ...items) : note('None.'),
    h(
      'nav',
      { class: 'bar', 'aria-label': 'Pages' },
      place.before && h('a', { href: link({ job: job.name }), 'data-key': 'newest' }, 'Newest'),
      older && h('a', { href: older }, 'Older'),
    ),
  );
}

/** @param {JobDetails} details @param {Record<string, string>} place */
function jobView(details, place) {
  const { job, now } = details;
  const ended = details.runs.filter((run) => run.state !== 'running');
  const actions = h(
    'div',
    { class: 'actions' },
    ...buttons(job),
    details.script && button(job, 'Trace'),
    details.trace && h('a', { href: traceLink(job.name, details.trace), target: '_blank' }, 'Open the last trace'),
  );
  const title = h(
    'div',
    {},
    h('a', { href: '#' }, '← All jobs'),
    h('div', { class: 'actions' }, h('h1', { tabindex: -1 }, job.name), badge(job)),
    note(`${job.kind} · ${lastResult(job, now)}`),
  );
  return [
    h('div', { class: 'bar top', 'data-key': `job ${job.name}` }, title, details.signed_in && actions),
    facts(details),
    h(
      'div',
      { class: 'columns', 'data-key': 'job' },
      h('div', {}, output(details, place), ended.length > 0 && card('Durations', ...chart(place, ended))),
      runList(details, place),
    ),
  ];
}
