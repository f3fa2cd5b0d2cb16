// Shows one step of each run, and moves between steps.
/* global readLog, waitingAt, nameOf, storyOf */

const ROW_HEIGHT = 22;
const CHIPS = 5;
const LONGEST_CHAIN = 50;
const PLAY_SECONDS = 60; // at most, for a whole run
const STEP_MS = 700;

const NODE = {
  ring: ['timers', 'pending', 'idle/prepare', 'poll', 'check', 'close'],
  centre: ['nextTick', 'microtasks'],
  queues: ['nextTick', 'microtasks', 'timers', 'pending', 'poll', 'check', 'close'],
};
const BROWSER = {
  ring: ['input', 'timers', 'messages', 'network', 'DOM', 'rendering', 'idle'],
  centre: ['microtasks'],
  queues: ['microtasks', 'input', 'timers', 'messages', 'network', 'DOM', 'rendering'],
};

/** @param {string} selector @param {ParentNode} [within] */
const select = (selector, within = document) => /** @type {HTMLElement} */ (within.querySelector(selector));

/** The program's text enters the page only here, as text. @param {string} tag */
function element(tag, textContent = '', className = '') {
  return Object.assign(document.createElement(tag), { textContent, className });
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children */
function shape(tag, attributes, ...children) {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const name in attributes) node.setAttribute(name, String(attributes[name]));
  node.append(...children);
  return node;
}

/** @param {typeof NODE} layout */
function drawLoop({ ring, centre }) {
  const [x, y, wide, tall] = [150, 110, 108, 92];
  /** @param {string} name @param {number} atX @param {number} atY */
  const station = (name, atX, atY) =>
    shape(
      'g',
      { 'data-name': name },
      shape('rect', { x: atX - 40, y: atY - 12, width: 80, height: 24, rx: 12 }),
      shape('text', { x: atX, y: atY }, name),
    );
  const angle = (/** @type {number} */ i) => (2 * Math.PI * i) / ring.length;
  const point = (/** @type {number} */ i) => [x + wide * Math.sin(angle(i)), y - tall * Math.cos(angle(i))];
  // A browser picks among its sources, and does not go round them.
  const arrows = (ring === NODE.ring ? ring : []).map((_, i) => {
    const turn = Math.atan2(tall * Math.sin(angle(i + 0.5)), wide * Math.cos(angle(i + 0.5)));
    const transform = `translate(${point(i + 0.5)}) rotate(${(turn * 180) / Math.PI})`;
    return shape('path', { class: 'arrow', d: 'M-4-4L5 0L-4 4z', transform });
  });
  return shape(
    'svg',
    { viewBox: '0 0 300 220', role: 'img', 'aria-label': 'The parts of the event loop' },
    shape('ellipse', { class: 'ring', cx: x, cy: y, rx: wide, ry: tall }),
    ...arrows,
    ...ring.map((name, i) => station(name, point(i)[0], point(i)[1])),
    ...centre.map((name, i) => station(name, x, y + 30 * i - 15 * (centre.length - 1))),
  );
}

/** A list of which only the rows in sight exist. */
class Rows {
  count = 0;
  #box;
  #make;

  /** @param {HTMLElement} box @param {(index: number) => HTMLElement} make */
  constructor(box, make) {
    this.#box = box;
    this.#make = make;
    box.append(element('div'));
    box.addEventListener('scroll', () => this.draw());
  }

  /** @param {number} [wanted] A row to bring into sight. */
  draw(wanted = -1) {
    const box = this.#box;
    const sheet = select('div', box);
    sheet.style.height = `${this.count * ROW_HEIGHT}px`;
    const top = wanted * ROW_HEIGHT;
    if (wanted >= 0 && (top < box.scrollTop || top + ROW_HEIGHT > box.scrollTop + box.clientHeight)) {
      box.scrollTop = top - box.clientHeight / 2;
    }
    const first = Math.floor(box.scrollTop / ROW_HEIGHT);
    const length = Math.min(this.count - first, Math.ceil(box.clientHeight / ROW_HEIGHT) + 1);
    const rows = Array.from({ length }, (_, i) => {
      const row = this.#make(first + i);
      row.classList.add('row');
      row.dataset.number = String(first + i + 1);
      row.style.top = `${(first + i) * ROW_HEIGHT}px`;
      return row;
    });
    sheet.replaceChildren(...rows);
  }
}

/** One run. */
class Panel {
  at = 0;
  #root = /** @type {HTMLElement} */ (
    select('article', /** @type {HTMLTemplateElement} */ (select('#panel')).content).cloneNode(true)
  );
  #layout;
  #source;
  #console;
  #file;
  #line = 0;

  /** @param {Run} run @param {string} caption @param {(panel: Panel, step: number, line?: number) => void} go */
  constructor(run, caption, go) {
    this.run = run;
    this.go = go;
    this.#file = run.program;
    this.#layout = run.mode === 'browser' ? BROWSER : NODE;
    select('#panels').append(this.#root);
    this.#part('mode').textContent = run.mode;
    this.#part('caption').textContent = caption;
    this.#part('loop').append(drawLoop(this.#layout));
    this.#source = new Rows(this.#part('source'), (i) =>
      element('div', run.sources.get(this.#file)?.[i], i + 1 === this.#line ? 'current' : ''),
    );
    this.#console = new Rows(this.#part('console'), (i) => {
      const { text, stream, step } = run.lines[i];
      const row = element('div', text, `${stream} ${step > this.at ? 'future' : step === this.at ? 'current' : ''}`);
      row.onclick = () => go(this, step, i);
      return row;
    });
    this.#console.count = run.lines.length;
  }

  /** @param {string} name */
  #part = (name) => select(`.${name}`, this.#root);

  get last() {
    return this.run.steps.length - 1;
  }

  /** How many lines have been printed by a step. @param {number} step */
  printed(step) {
    let [low, high] = [0, this.run.lines.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.run.lines[middle].step <= step) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** @param {number} at */
  show(at) {
    this.at = Math.max(0, Math.min(this.last, at));
    const step = this.run.steps[this.at];
    this.#part('story').textContent = storyOf(step);
    this.#showSource(step);
    this.#showLoop(step);
    this.#showStack(step);
    this.#showQueues(step);
    this.#showCause(step);
    this.#console.draw(Math.max(0, this.printed(this.at) - 1));
  }

  /** @param {Step} step */
  #showSource({ site, running, type }) {
    const shown = site ?? (type === 'begin' ? (running?.site ?? running?.first) : undefined);
    this.#file = shown?.file ?? this.#file;
    this.#line = running?.queue === 'script' && type === 'begin' ? 0 : (shown?.line ?? 0);
    this.#part('file').textContent = this.#file;
    this.#source.count = this.run.sources.get(this.#file)?.length ?? 0;
    this.#source.draw(this.#line - 1);
  }

  /** @param {Step} step */
  #showLoop({ running, time }) {
    const iteration = running?.iteration ? `iteration ${running.iteration}, ` : '';
    this.#part('clock').textContent = `${iteration}${(time / 1000).toFixed(3)} ms`;
    for (const station of this.#part('loop').querySelectorAll('g')) {
      station.classList.toggle('current', station.dataset.name === running?.queue);
      station.classList.toggle('within', station.dataset.name === (running?.around?.queue ?? running?.phase));
    }
  }

  /** @param {Step} step */
  #showStack({ site, running, type }) {
    const frames = (site?.stack ?? []).map((frame) => element('li', frame.replace(/\(.*\//, '(')));
    if (site?.api) frames.unshift(element('li', `${site.api}()`));
    if (running && type !== 'end') frames.push(element('li', nameOf(running), site ? 'note' : ''));
    this.#part('stack').replaceChildren(...(frames.length ? frames : [element('li', 'empty', 'note')]));
  }

  /** @param {Step} step */
  #showQueues({ running, subject }) {
    const names = new Set([...this.#layout.queues, ...this.run.queues.keys()]);
    names.delete('script');
    const parts = [...names].flatMap((name) => {
      const { count, first } = waitingAt(this.run.queues.get(name) ?? [], this.at, CHIPS);
      const chips = element('dd');
      chips.append(...first.map((each) => element('span', nameOf(each), each === subject ? 'chip current' : 'chip')));
      if (count > first.length) chips.append(element('span', `and ${count - first.length} more`, 'note'));
      return [element('dt', `${name} (${count})`, name === running?.queue ? 'current' : ''), chips];
    });
    const frame = this.run.frames.findLast(({ until }) => until <= this.at);
    if (frame) {
      const changes = element('dd');
      changes.append(...frame.paints.slice(0, LONGEST_CHAIN).map((text) => element('span', text, 'chip')));
      parts.push(element('dt', `frame ${this.run.frames.indexOf(frame) + 1} made visible`), changes);
    }
    this.#part('queues').replaceChildren(...parts);
  }

  /** @param {Step} step */
  #showCause({ running, type }) {
    const items = [];
    let callback = running;
    for (; callback && items.length < LONGEST_CHAIN; callback = callback.parent) {
      const { until } = callback;
      const link = element('button', nameOf(callback));
      link.onclick = () => this.go(this, until);
      items.unshift(element('li'));
      items[0].append(link);
    }
    if (callback) items.unshift(element('li', 'earlier callbacks', 'note'));
    this.#part('cause-title').textContent = `What caused this ${type.startsWith('std') ? 'line' : 'callback'}`;
    this.#part('cause').replaceChildren(...items);
  }
}

function start() {
  /** @type {{logs: any[][][], captions: string[]}} */
  const { logs, captions } = JSON.parse(select('#data').textContent ?? '');
  const scrub = /** @type {HTMLInputElement} */ (select('#scrub'));
  const panels = logs.map((log, i) => new Panel(readLog(log), captions[i] ?? '', jump));
  const longest = panels.reduce((a, b) => (b.last > a.last ? b : a));
  let player = 0;

  /** @param {(panel: Panel) => number} target */
  function move(target) {
    for (const panel of panels) panel.show(target(panel));
    scrub.value = String(longest.at);
    select('#position').textContent = `step ${longest.at} of ${longest.last}`;
  }

  /** The other runs go to their own line of that number. @param {Panel} from @param {number} step */
  function jump(from, step, line = -1) {
    move((panel) => (panel === from ? step : line < 0 ? panel.at : (panel.run.lines[line]?.step ?? panel.last)));
  }

  function play() {
    clearInterval(player);
    const playing = !player;
    if (playing && longest.at === longest.last) move(() => 0);
    const period = Math.max(30, Math.min(STEP_MS, (PLAY_SECONDS * 1000) / longest.last));
    const stride = Math.ceil((longest.last * period) / (PLAY_SECONDS * 1000));
    const advance = () => (longest.at === longest.last ? play() : move(({ at }) => at + stride));
    player = playing ? setInterval(advance, period) : 0;
    select('#play').textContent = playing ? 'Pause' : 'Play';
  }

  /** @type {[id: string, key: string, action: () => void][]} */
  const controls = [
    ['first', 'Home', () => move(() => 0)],
    ['back', 'ArrowLeft', () => move(({ at }) => at - 1)],
    ['play', ' ', play],
    ['next', 'ArrowRight', () => move(({ at }) => at + 1)],
    ['line', 'ArrowDown', () => move((panel) => panel.run.lines[panel.printed(panel.at)]?.step ?? panel.last)],
    ['', 'ArrowUp', () => move((panel) => panel.run.lines[panel.printed(panel.at - 1) - 1]?.step ?? 0)],
    ['last', 'End', () => move(({ last }) => last)],
  ];
  for (const [id, , action] of controls) if (id) select(`#${id}`).onclick = action;
  addEventListener('keydown', (event) => {
    const action = controls.find(([, key]) => key === event.key)?.[2];
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  });
  addEventListener('resize', () => move(({ at }) => at));
  scrub.max = String(longest.last);
  scrub.oninput = () => {
    const share = scrub.valueAsNumber / longest.last;
    move(({ last }) => Math.round(share * last));
  };

  let dark = matchMedia('(prefers-color-scheme: dark)').matches;
  select('#theme').onclick = () => {
    dark = !dark;
    document.documentElement.style.colorScheme = dark ? 'dark' : 'light';
  };
  select('#title').textContent = document.title = `${longest.run.program} · phased`;
  select('#panels').classList.toggle('several', panels.length > 1);
  move(() => 0);
}

start();
