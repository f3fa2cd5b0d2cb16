// All jobs, a page at a time, and what concerns the whole daemon.
/* global badge, buttons, card, count, dateTime, duration, h, lastResult, link, note, plural, relative, share, strip */
/* exported overviewView */

/** @param {string} name */
const jobLink = (name) => h('a', { href: link({ job: name }) }, name);

/** @param {Overview} overview @param {Job} job @param {number} index */
function row({ now, history, signed_in }, job, index) {
  const { runs, uptime } = history[index];
  const also = job.failing && (job.running ? ' · running' : job.paused && ' · paused');
  return h(
    'li',
    { class: 'job', 'data-key': job.name },
    badge(job),
    h(
      'div',
      { class: 'name' },
      jobLink(job.name),
      h('small', { class: job.failing ? 'bad' : 'faint' }, lastResult(job, now), also),
    ),
    strip(runs),
    h('span', { title: 'Uptime over 24 hours' }, uptime || '–'),
    h('span', { class: 'next faint' }, job.next && !job.paused ? relative(job.next, now) : '–'),
    signed_in && h('div', { class: 'actions' }, ...buttons(job)),
  );
}

/** @param {Overview['page']} page @param {string} find */
function pager({ matches, from, size }, find) {
  return h(
    'nav',
    { class: 'bar', 'aria-label': 'Pages' },
    h('span', { class: 'faint' }, `${count(from + 1)}–${count(Math.min(from + size, matches))} of ${count(matches)}`),
    h(
      'span',
      { class: 'actions' },
      from > 0 && h('a', { href: link({ find, from: Math.max(0, from - size) }), 'data-key': 'back' }, 'Previous'),
      from + size < matches && h('a', { href: link({ find, from: from + size }) }, 'Next'),
    ),
  );
}

/** @param {Overview} overview @param {string} find */
function jobList(overview, find) {
  const titles = ['State', 'Job', 'Recent runs', 'Uptime', 'Next run'].map((title) => h('span', {}, title));
  return h(
    'section',
    { class: 'card', 'aria-label': 'Jobs' },
    overview.jobs.length > 0 && h('div', { class: 'job heading faint', 'aria-hidden': 'true' }, ...titles),
    h('ul', {}, ...overview.jobs.map((job, index) => row(overview, job, index))),
    !overview.jobs.length && note(find ? `No job's name contains “${find}”.` : 'The config has no jobs.'),
    overview.page.matches > overview.page.size && pager(overview.page, find),
  );
}

/** @param {Overview} overview */
function alertList({ alerts, now }) {
  const items = alerts.first.map(({ via, about, failing_since, error }) =>
    h(
      'li',
      {},
      h(
        'p',
        {},
        jobLink(about),
        ` to ${via}, ${failing_since ? `first tried ${relative(failing_since, now)}` : 'waiting'}`,
        h('br', {}),
        h('span', { class: 'bad' }, error),
      ),
    ),
  );
  const more = alerts.count - items.length;
  return card(
    'Undelivered alerts',
    items.length ? h('ul', {}, ...items) : note('None.'),
    more > 0 && note(`And ${count(more)} more.`),
  );
}

/** @param {Overview} overview */
function upcomingList({ upcoming, now }) {
  const items = upcoming.map(({ name, next }) =>
    h(
      'li',
      { class: 'pair', 'data-key': name },
      jobLink(name),
      h('span', { class: 'faint', title: dateTime(next) }, relative(next, now)),
    ),
  );
  return card('Next runs', items.length ? h('ul', {}, ...items) : note('Nothing is scheduled.'));
}

/** @param {Overview} overview */
function loopTime({ loop, now }) {
  const busy = Object.values(loop.phases).reduce((sum, spent) => sum + spent);
  const up = Math.max(now - loop.started, busy, 1);
  const items = Object.entries(loop.phases).map(([phase, spent]) =>
    h('li', { class: 'pair phase' }, h('span', {}, phase), share(spent / (busy || 1)), h('span', {}, duration(spent))),
  );
  return card(
    'The loop’s time',
    h('ul', {}, ...items),
    note(`Busy for ${((100 * busy) / up).toFixed(1)}% of the last ${duration(up)}.`),
  );
}

/** @param {Overview} overview @param {string} find */
function overviewView(overview, find) {
  const { all, failing, running, paused } = overview.counts;
  const headline = failing ? `${plural(failing, 'job')} ${failing === 1 ? 'is' : 'are'} failing` : 'No job is failing';
  const tally = `${plural(all, 'job')} · ${count(running)} running · ${count(paused)} paused`;
  const waiting = overview.alerts.count ? ` · ${plural(overview.alerts.count, 'undelivered alert')}` : '';
  return [
    h(
      'div',
      { class: 'bar top', 'data-key': 'all' },
      h(
        'div',
        {},
        h('h1', { class: failing ? 'bad' : 'good', tabindex: -1, 'aria-live': 'polite' }, headline),
        note(tally + waiting),
      ),
      h('input', {
        id: 'find',
        type: 'search',
        placeholder: 'Find a job  ( / )',
        'aria-label': 'Find a job',
        value: find,
      }),
    ),
    h(
      'div',
      { class: 'columns', 'data-key': 'overview' },
      jobList(overview, find),
      h('aside', {}, alertList(overview), upcomingList(overview), loopTime(overview)),
    ),
  ];
}
