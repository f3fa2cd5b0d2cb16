// The playground's editor, which has the server run each change and gives the result to the viewer.
/* global select, element, button, viewer, showPreview */

const PATIENCE_MS = 250; // after which a run that has not ended is shown as such, or given up for a newer one
const SAVED = `phased ${location.pathname}`;

const [script, markup] = ['#script', '#markup'].map((id) => /** @type {HTMLTextAreaElement} */ (select(id)));
const examples = /** @type {HTMLSelectElement} */ (select('#example'));
const boxes = [...select('#modes').querySelectorAll('input')];

/** What is not in a form control. */
const state = { name: 'script.js', clicks: /** @type {string[]} */ ([]), page: '' };
/** The request under way. @type {{stop: AbortController, began: number} | undefined} */
let current;
let nextRun = 0;

const hasPage = () => Boolean(markup.value.trim());
const chosenModes = () => boxes.filter(({ checked }) => checked).map(({ value }) => value);

/** @returns {{name: string, script: string, markup: string, modes: string[], clicks: string[]}} */
const program = () => ({
  name: state.name,
  script: script.value,
  markup: markup.value,
  modes: hasPage() ? ['browser'] : chosenModes(),
  clicks: hasPage() ? state.clicks : [],
});

/** @param {string} message Empty if all is well. */
function showProblem(message) {
  Object.assign(select('#problem'), { textContent: message, hidden: !message });
  select('#viewer').classList.toggle('stale', Boolean(message));
}

/**
 * Ends any earlier request. Returns nothing if this one failed, or was ended in turn.
 * @param {string} action @param {object} more @param {string} waiting What to say if it takes a while.
 */
async function ask(action, more, waiting) {
  current?.stop.abort();
  const request = (current = { stop: new AbortController(), began: performance.now() });
  const slow = setTimeout(() => (select('#progress').textContent = waiting), PATIENCE_MS);
  try {
    const body = JSON.stringify({ ...program(), ...more });
    const response = await fetch(action, { method: 'POST', body, signal: request.stop.signal });
    const text = await response.text();
    showProblem(response.ok ? '' : text);
    return response.ok ? text : undefined;
  } catch {
    if (!request.stop.signal.aborted)
      showProblem('`phased play` does not answer. Start it again, and open its new link.');
    return undefined;
  } finally {
    clearTimeout(slow);
    if (current === request) {
      current = undefined;
      select('#progress').textContent = '';
    }
  }
}

/** @param {{schedule?: string}} [more] */
async function trace(more = {}) {
  const page = await ask('trace', more, 'The program is still running…');
  if (!page) return;
  const data = new DOMParser().parseFromString(page, 'text/html').querySelector('#data')?.textContent;
  viewer.open(JSON.parse(data ?? ''));
  state.page = page;
  select('#save').toggleAttribute('disabled', false);
  const shown = viewer.panels.at(-1)?.run.page ?? markup.value;
  if (hasPage()) showPreview(/** @type {HTMLIFrameElement} */ (select('#preview')), shown, addClick);
}

function drawEditor() {
  const lines = script.value.split('\n').length;
  select('#numbers').textContent = Array.from({ length: lines }, (_, i) => i + 1).join('\n');
  select('#editor').classList.toggle('page-only', hasPage() && !script.value && document.activeElement !== script);
  select('#page-box').hidden = !hasPage();
  for (const box of boxes) /** @type {HTMLElement} */ (box.parentElement).hidden = hasPage() && box.value !== 'browser';
  for (const box of boxes) box.disabled = hasPage() || (box.checked && chosenModes().length === 1);
  select('#explore').textContent = `Explore other orders in ${program().modes[0]}`;
  select('#clicks').replaceChildren(
    ...state.clicks.map((selector, i) => {
      const remove = button(`click ${selector} ✕`, () => change(() => state.clicks.splice(i, 1)));
      return Object.assign(remove, { title: 'Remove this click' });
    }),
  );
}

/** A quick run is left to end, so that steady typing still sees results. */
async function runSoon() {
  clearTimeout(nextRun);
  if (current && performance.now() - current.began < PATIENCE_MS) nextRun = window.setTimeout(runSoon, 5);
  else await trace();
}

/** @param {() => unknown} [edit] */
function change(edit) {
  edit?.();
  if (hasPage()) boxes[2].checked = true;
  drawEditor();
  select('#outcomes').replaceChildren();
  select('#tally').textContent = '';
  history.replaceState(null, '', location.pathname);
  try {
    sessionStorage.setItem(SAVED, JSON.stringify({ ...program(), modes: chosenModes() }));
  } catch {
    sessionStorage.removeItem(SAVED); // It is too long to keep, and an older text would be worse than none.
  }
  runSoon();
}

/** @param {string} selector */
const addClick = (selector) => change(() => state.clicks.push(selector));

/** @param {{name: string, text: string}} file */
function openFile({ name, text }) {
  const isPage = /\.html?$/i.test(name);
  [script.value, markup.value] = isPage ? ['', text] : [text, ''];
  Object.assign(state, { name, clicks: [] });
  select('#markup-box').toggleAttribute('open', isPage);
}

/** @param {{stdout: string[], exit: number, schedule: string, decisions?: string[]}} outcome @param {number} index */
function drawOutcome({ stdout, exit, schedule, decisions }, index) {
  const printed = stdout.slice(0, 12).join(' · ').slice(0, 200) || 'no output';
  const link = button(`${index + 1}. ${printed}${exit ? ` (fails with status ${exit})` : ''}`, () => {
    for (const other of select('#outcomes').querySelectorAll('button')) other.ariaPressed = String(link.isSameNode(other));
    trace({ schedule });
  });
  link.append(element('span', decisions?.join('; ') ?? (index ? '' : 'the ordinary order')));
  const item = element('li');
  item.append(link);
  return item;
}

async function explore() {
  clearTimeout(nextRun);
  const report = await ask('explore', {}, 'Searching…');
  if (!report) return;
  const { outcomes, complete, reason } = JSON.parse(report);
  const count = outcomes.length === 1 ? 'one outcome' : `${outcomes.length} outcomes`;
  select('#outcomes').replaceChildren(...outcomes.slice(0, 50).map(drawOutcome));
  select('#tally').textContent = complete
    ? `The rules allow ${count}.`
    : `The search found ${count}. There may be more: ${reason}.`;
  select('#tally').scrollIntoView({ block: 'nearest' });
}

function save() {
  const href = URL.createObjectURL(new Blob([state.page], { type: 'text/html' }));
  Object.assign(element('a'), { href, download: `${state.name.replace(/.*\/|\.\w+$/g, '')}-trace.html` }).click();
  URL.revokeObjectURL(href);
}

/** Enter keeps the line's indent. @param {KeyboardEvent} event */
function indent(event) {
  const { value, selectionStart } = /** @type {HTMLTextAreaElement} */ (event.target);
  if (event.key !== 'Enter' || event.isComposing) return;
  const line = value.slice(value.lastIndexOf('\n', selectionStart - 1) + 1, selectionStart);
  // Only this call leaves the change open to Undo.
  if (document.execCommand('insertText', false, `\n${/^[ \t]*/.exec(line)?.[0]}`)) event.preventDefault();
}

async function start() {
  const response = await fetch('files');
  if (!response.ok) return showProblem(await response.text());
  /** @type {{name: string, text: string}[]} */
  const files = await response.json();
  examples.append(...files.map(({ name }) => new Option(name)));
  examples.onchange = () => change(() => openFile(files[examples.selectedIndex]));
  for (const box of [script, markup]) Object.assign(box, { oninput: () => change(), onkeydown: indent });
  for (const box of boxes) box.onchange = () => change();
  script.onscroll = () => (select('#numbers').scrollTop = script.scrollTop);
  script.onfocus = drawEditor;
  // A whole page that is pasted as the script is the markup.
  script.addEventListener('input', (event) => {
    const { inputType } = /** @type {InputEvent} */ (event);
    const isPage =
      inputType === 'insertFromPaste' && !hasPage() && /^\s*<(!doctype|[a-z][^]*<script)/i.test(script.value);
    if (isPage) change(() => openFile({ name: 'page.html', text: script.value }));
  });
  select('#explore').onclick = explore;
  select('#save').onclick = save;

  openFile(files[0]);
  const saved = JSON.parse(sessionStorage.getItem(SAVED) ?? 'null');
  if (saved) {
    [script.value, markup.value, examples.value] = [saved.script, saved.markup, saved.name];
    Object.assign(state, { name: saved.name, clicks: saved.clicks });
    for (const box of boxes) box.checked = saved.modes.includes(box.value);
    select('#markup-box').toggleAttribute('open', hasPage());
  }
  drawEditor();
  await trace();
  return viewer.followLink();
}

start();
