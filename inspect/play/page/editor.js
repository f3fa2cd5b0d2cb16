// The playground's editor, which has the server run each change and gives the result to the viewer.
/* global select, element, button, viewer, showPreview */

const PATIENCE_MS = 250; // after which a run that has not ended is shown as such, or given up for a newer one
const SAVED = `phased ${location.pathname}`;
const USUAL_MODES = ['node', 'browser'];

/**
 * A file of the menu, as it is given or as it has been edited.
 * @typedef {{name: string, script: string, markup: string, modes: string[], clicks: string[], polyfill?: boolean}} Program
 */

/** How an example has to run to show what the guide says of it. @type {Record<string, Partial<Program>>} */
const SETTINGS = {
  'guide/drain.js': { modes: ['node'] },
  'guide/phases.js': { modes: ['node'] },
  'order.js': { modes: ['node', 'node10'] },
  'guide/click.html': { clicks: ['#lamp'] },
  'race.js': { modes: ['node'] },
  'guide/stuck.js': { modes: ['node'] },
};
const BLANK_FILES = ['script.js', 'script.ts'];

const [script, markup] = ['#script', '#markup'].map((id) => /** @type {HTMLTextAreaElement} */ (select(id)));
const examples = /** @type {HTMLSelectElement} */ (select('#example'));
const polyfill = /** @type {HTMLInputElement} */ (select('#polyfill'));
const boxes = [...select('#modes').querySelectorAll('input')].filter((box) => box !== polyfill);

/** What is not in a form control. */
const state = { name: 'script.js', clicks: /** @type {string[]} */ ([]), clicked: false, page: '' };
/** The menu's files. @type {Program[]} */
let files = [];
/** The edited ones, by their place in the menu. @type {Record<number, Program>} */
let drafts = {};
/** The request under way. @type {{stop: AbortController, began: number} | undefined} */
let current;
let nextRun = 0;

const hasPage = () => Boolean(markup.value.trim());
const chosenModes = () => boxes.filter(({ checked }) => checked).map(({ value }) => value);

/** @returns {Program} */
const program = () => ({
  name: state.name,
  script: script.value,
  markup: markup.value,
  modes: hasPage() ? ['browser'] : chosenModes(),
  clicks: hasPage() ? state.clicks : [],
  polyfill: polyfill.checked,
});

/** @param {string} message Empty if all is well. */
function showProblem(message) {
  Object.assign(select('#problem'), { textContent: message, hidden: !message });
  document.body.classList.toggle('stale', Boolean(message));
}

/** @param {string[]} lines */
const summarize = (lines) => lines.slice(0, 12).join(' · ').slice(0, 200) || 'no output';

/** Numbers the script's lines. @param {number} [failed] The one to mark. */
function drawNumbers(failed) {
  const numbers = script.value.split('\n').map((_, i) => `${i + 1}\n`);
  const at = failed && failed <= numbers.length ? failed - 1 : numbers.length;
  const mark = numbers[at] ? [element('mark', numbers[at])] : [];
  select('#numbers').replaceChildren(numbers.slice(0, at).join(''), ...mark, numbers.slice(at + 1).join(''));
}

/** Shows next to the script what each run printed, and the line at which all of them fail. */
function drawResult() {
  select('#printed').replaceChildren(
    ...viewer.panels.map(({ title, run, failure }) => {
      const lines = run.terminal.stdoutLines.slice(0, 12).map(([, { text }]) => text);
      const item = element('li', ` ${summarize(lines)}${failure ? ' (fails)' : ''}`);
      item.prepend(element('b', title));
      return item;
    }),
  );
  const [line, ...others] = viewer.panels.map(({ run, failure }) => {
    const site = failure ? run.steps[failure].site : undefined;
    return site?.file === run.program && script.value.trim() ? site.line : undefined;
  });
  drawNumbers(others.every((other) => other === line) ? line : undefined);
}

/**
 * Ends any earlier request. Returns nothing if this one failed, or was ended in turn.
 * @param {string} action @param {object} more @param {string} waiting What to say if it takes a while.
 */
async function ask(action, more, waiting) {
  current?.stop.abort();
  const request = (current = { stop: new AbortController(), began: performance.now() });
  const slow = setTimeout(() => {
    select('#progress').textContent = waiting;
    if (action === 'trace') document.body.classList.add('stale');
  }, PATIENCE_MS);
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
  if (state.clicked) viewer.goToLast('input');
  drawResult();
  state.page = page;
  select('#save').toggleAttribute('disabled', false);
  const shown = viewer.panels.at(-1)?.run.page ?? markup.value;
  if (hasPage()) showPreview(/** @type {HTMLIFrameElement} */ (select('#preview')), shown, addClick);
}

function drawEditor() {
  const [now, given] = [program(), files[examples.selectedIndex]];
  select('#reset').hidden = now.script === given.script && now.markup === given.markup;
  select('#editor').classList.toggle('page-only', hasPage() && !script.value && document.activeElement !== script);
  select('#page-box').hidden = !hasPage();
  for (const box of boxes) /** @type {HTMLElement} */ (box.parentElement).hidden = hasPage() && box.value !== 'browser';
  for (const box of boxes) box.disabled = hasPage() || (box.checked && chosenModes().length === 1);
  /** @type {HTMLElement} */ (polyfill.parentElement).hidden = !now.modes.includes('browser');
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
  state.clicked = false;
  edit?.();
  for (const box of boxes) box.checked ||= hasPage() && box.value === 'browser';
  drawEditor();
  drawNumbers();
  select('#outcomes').replaceChildren();
  select('#tally').textContent = '';
  history.replaceState(null, '', location.pathname);
  drafts[examples.selectedIndex] = { ...program(), modes: chosenModes() };
  try {
    sessionStorage.setItem(SAVED, JSON.stringify({ chosen: examples.selectedIndex, drafts }));
  } catch {
    sessionStorage.removeItem(SAVED); // It is too long to keep, and an older text would be worse than none.
  }
  runSoon();
}

/** @param {string} selector */
const addClick = (selector) =>
  change(() => Object.assign(state, { clicks: [...state.clicks, selector], clicked: true }));

/** @param {{name: string, text: string}} file @returns {Program} */
function programOf({ name, text }) {
  const [script, markup] = /\.html?$/i.test(name) ? ['', text] : [text, ''];
  return { name, script, markup, modes: USUAL_MODES, clicks: [] };
}

/** @param {Program} given */
function load(given) {
  // A text box changes line ends, which would otherwise count as an edit.
  given.script = Object.assign(script, { value: given.script }).value;
  given.markup = Object.assign(markup, { value: given.markup }).value;
  Object.assign(state, { name: given.name, clicks: [...given.clicks] });
  for (const box of boxes) box.checked = given.modes.includes(box.value);
  polyfill.checked = Boolean(given.polyfill);
  select('#markup-box').toggleAttribute('open', hasPage());
}

const loadChosen = () => load(drafts[examples.selectedIndex] ?? files[examples.selectedIndex]);

/** @param {{name: string, text: string}[]} given The user's file, if there is one, and then the examples. */
function fillMenu(given) {
  const isExample = (/** @type {number} */ i) => given.findLastIndex(({ name }) => name === given[i].name) === i;
  files = [
    ...given.map((file, i) => ({ ...programOf(file), ...(isExample(i) && SETTINGS[file.name]) })),
    ...BLANK_FILES.map((name) => programOf({ name, text: '' })),
  ];
  examples.append(...files.map(({ name }, i) => new Option(i < given.length ? name : `a new ${name}`)));
}

/** @param {{stdout: string[], exit: number, schedule: string, decisions?: string[]}} outcome @param {number} index */
function drawOutcome({ stdout, exit, schedule, decisions }, index) {
  const link = button(`${index + 1}. ${summarize(stdout)}${exit ? ` (fails with status ${exit})` : ''}`, () => {
    for (const other of select('#outcomes').querySelectorAll('button'))
      other.ariaPressed = String(link.isSameNode(other));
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
  fillMenu(await response.json());
  examples.onchange = () => change(loadChosen);
  select('#reset').onclick = () => change(() => load(files[examples.selectedIndex]));
  for (const box of [script, markup]) Object.assign(box, { oninput: () => change(), onkeydown: indent });
  for (const box of [...boxes, polyfill]) box.onchange = () => change();
  script.onscroll = () => (select('#numbers').scrollTop = script.scrollTop);
  script.onfocus = drawEditor;
  // A whole page that is pasted as the script is the markup.
  script.addEventListener('input', (event) => {
    const { inputType } = /** @type {InputEvent} */ (event);
    const isPage =
      inputType === 'insertFromPaste' && !hasPage() && /^\s*<(!doctype|[a-z][^]*<script)/i.test(script.value);
    if (isPage) change(() => load(programOf({ name: 'page.html', text: script.value })));
  });
  select('#explore').onclick = explore;
  select('#save').onclick = save;

  const saved = JSON.parse(sessionStorage.getItem(SAVED) ?? 'null');
  if (saved) [examples.selectedIndex, drafts] = [saved.chosen, saved.drafts];
  loadChosen();
  drawEditor();
  drawNumbers();
  await trace();
  return viewer.followLink();
}

start();
