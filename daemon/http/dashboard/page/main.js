// Shows the view that the address names, keeps it up to date, and acts on buttons and keys.
/* global call, h, jobView, link, overviewView, Refusal, signIn, signOut, traceLink, update */

const REFRESH_MS = 2000;
const LIVE_REFRESH_MS = 500;

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const place = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

let timer = 0;
let latestRequest = 0;
let shownTitle = '';

/** @param {unknown} error or nothing, to take the last one away */
function report(error) {
  element('notice').hidden = !error;
  element('notice').textContent = error instanceof Refusal ? error.message : 'The daemon did not answer.';
}

/** @param {string} title @param {Element[]} children @param {Reply} [reply] */
function show(title, children, reply) {
  const before = document.getElementById('output');
  const scrolledBack = before && before.scrollTop + before.clientHeight < before.scrollHeight - 4;
  update(element('view'), children);
  const output = document.getElementById('output');
  if (output && !(output === before && scrolledBack)) output.scrollTop = output.scrollHeight;

  element('config').textContent = reply?.config ?? '';
  element('sign-out').hidden = !reply?.signed_in;
  element('sign-in').hidden = children.length > 0;
  element('offline').hidden = true;
  element('no-history').hidden = !reply?.history_error;
  element('no-history').textContent = `The history cannot be read: ${reply?.history_error}.`;
  if (shownTitle && shownTitle !== title) element('view').querySelector('h1')?.focus();
  shownTitle = title;
  document.title = `${title} · phased`;
}

async function refresh() {
  const request = ++latestRequest;
  const here = place();
  let delay = REFRESH_MS;
  clearTimeout(timer);
  try {
    const reply = await call('GET', here.job ? 'job' : 'overview', here);
    if (request !== latestRequest) return;
    if (here.job) show(here.job, jobView(reply, here), reply);
    else show('Jobs', overviewView(reply, here.find ?? ''), reply);
    if (here.job && reply.job.running) delay = LIVE_REFRESH_MS;
  } catch (error) {
    if (request !== latestRequest) return;
    if (!(error instanceof Refusal) || error.status >= 500) element('offline').hidden = false;
    else if (error.status === 401) show('Sign in', []);
    else show('Not found', [h('p', { class: 'card' }, `${error.message} `, h('a', { href: '#' }, 'All jobs'))]);
  }
  if (!document.hidden) timer = setTimeout(refresh, delay);
}

async function navigate() {
  const token = place()['sign-in'];
  report(undefined);
  if (token) {
    history.replaceState(null, '', location.pathname);
    await signIn(token).catch(report);
  }
  await refresh();
}

/** @param {string} action @param {string} job */
async function act(action, job) {
  if (action === 'kill' && !confirm(`Kill ${job}?`)) return;
  try {
    const { trace } = await call('POST', action, { job });
    report(undefined);
    if (trace) window.open(traceLink(job, trace), '_blank', 'noopener');
    if (action === 'run' && place().job) history.replaceState(null, '', link({ job }));
  } catch (error) {
    report(error);
  }
  await refresh();
}

document.addEventListener('click', ({ target }) => {
  const { action, job, href } = /** @type {HTMLElement} */ (target).dataset;
  if (action && job) act(action, job);
  if (href) location.hash = href;
});

document.addEventListener('input', ({ target }) => {
  history.replaceState(null, '', link({ find: /** @type {HTMLInputElement} */ (target).value }));
  refresh();
});

document.addEventListener('keydown', (event) => {
  const find = document.getElementById('find');
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === 'Escape' && place().job) location.hash = '';
  if (event.key === 'Enter' && event.target === find) element('view').querySelector('a')?.click();
  if (event.key === '/' && find && event.target !== find) {
    event.preventDefault();
    find.focus();
  }
});

element('sign-out').addEventListener('click', () => {
  signOut();
  refresh();
});
document.addEventListener('visibilitychange', () => document.hidden || refresh());
window.addEventListener('hashchange', navigate);
navigate();
