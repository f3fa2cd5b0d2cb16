// The page's controls, which move through all of its runs together.
/* global select, element, button, readLog, markRace, nameOf, storyOf, Panel */
/* exported viewer */

/**
 * What inspect/trace/page.c writes.
 * @typedef {object} Trace
 * @property {any[][][]} logs
 * @property {string} [verdict]
 * @property {string} [reasons] A line for each.
 * @property {number} [difference] The first line of stdout that differs, from 1.
 * @property {boolean} [replay] The logs are those of the ordinary order and of a schedule.
 */

const PLAY_SECONDS = 60; // at most, for a whole run
const STEP_MS = 700;
const ROOMY = '(min-width: 760px) and (min-height: 700px)';

class Viewer {
  /** @type {Panel[]} */
  panels = [];
  #player = 0;
  #scrub = /** @type {HTMLInputElement} */ (select('#scrub'));

  constructor() {
    /** @type {[id: string, key: string, target: (panel: Panel) => number][]} */
    const moves = [
      ['first', 'Home', () => 0],
      ['back', 'ArrowLeft', (panel) => panel.stepAfter(this.#unit, -1)],
      ['next', 'ArrowRight', (panel) => panel.stepAfter(this.#unit, 1)],
      ['line', 'ArrowDown', (panel) => panel.stepAfter('line', 1)],
      ['', 'ArrowUp', (panel) => panel.stepAfter('line', -1)],
      ['last', 'End', ({ last }) => last],
    ];
    for (const [id, , target] of moves) if (id) select(`#${id}`).onclick = () => this.#go(target);
    select('#play').onclick = () => this.#toggle();
    addEventListener('keydown', (event) => {
      const { key, altKey, ctrlKey, metaKey, target } = event;
      const owners = key === ' ' ? 'button, summary, input, select, textarea' : '[type=search], select, textarea';
      const move = moves.find((each) => each[1] === key)?.[2];
      if ((!move && key !== ' ') || altKey || ctrlKey || metaKey) return;
      if (target instanceof Element && target.matches(owners)) return;
      event.preventDefault();
      if (move) this.#go(move);
      else this.#toggle();
    });
    this.#scrub.oninput = () => {
      const share = this.#scrub.valueAsNumber / this.#longest.last;
      this.#go(({ last }) => Math.round(share * last));
    };
    select('#reasons').toggleAttribute('open', matchMedia(ROOMY).matches);
    select('#reasons').ontoggle = () => this.#redraw();
    addEventListener('hashchange', () => this.followLink());
    addEventListener('resize', () => this.#redraw());
    select('#theme').onclick = () => {
      const { style } = document.documentElement;
      const dark = style.colorScheme
        ? style.colorScheme === 'dark'
        : matchMedia('(prefers-color-scheme: dark)').matches;
      style.colorScheme = dark ? 'light' : 'dark';
      this.#redraw();
    };
  }

  get #unit() {
    return /** @type {'call' | 'callback'} */ (/** @type {HTMLSelectElement} */ (select('#unit')).value);
  }

  get #longest() {
    return this.panels.reduce((a, b) => (b.last > a.last ? b : a));
  }

  /** @param {(panel: Panel, index: number) => number} target @param {number} [line] */
  #move(target, line) {
    if (!this.panels.length) return;
    this.panels.forEach((panel, i) => panel.show(target(panel, i), line));
    const { at, last } = this.#longest;
    Object.assign(this.#scrub, { max: last, value: at });
    select('#position').textContent = `step ${at} of ${last}`;
  }

  #redraw = () => this.#move(({ at }) => at);

  /** A reader's move, which pauses playback. @param {(panel: Panel, index: number) => number} target @param {number} [line] */
  #go(target, line) {
    this.#pause();
    this.#move(target, line);
    history.replaceState(null, '', `#step=${this.panels.map(({ at }) => at)}`);
  }

  #pause() {
    clearInterval(this.#player);
    this.#player = 0;
    select('#play').textContent = 'Play';
  }

  #toggle() {
    if (this.#player || !this.panels.length) return this.#go(({ at }) => at);
    const longest = this.#longest;
    if (longest.at === longest.last) this.#move(() => 0);
    const length = this.#unit === 'call' ? longest.last : longest.run.callbacks.length;
    const period = Math.max(30, Math.min(STEP_MS, (PLAY_SECONDS * 1000) / length));
    const stride = Math.ceil((length * period) / (PLAY_SECONDS * 1000));
    this.#player = window.setInterval(() => {
      this.#move((panel) => panel.stepAfter(this.#unit, stride));
      if (this.panels.every(({ at, last }) => at === last)) this.#toggle();
    }, period);
    select('#play').textContent = 'Pause';
  }

  /** The other runs go to their own line of that number. @param {Panel} from @param {number} step @param {number} [line] */
  #jump = (from, step, line) => {
    const follow = (/** @type {Panel} */ { at, run, last }) =>
      line === undefined ? at : (run.terminal.lines[line]?.step ?? last);
    this.#go((panel) => (panel === from ? step : follow(panel)), line);
  };

  /** A narrow screen has room for one run. @param {Panel} chosen */
  #choose(chosen) {
    this.panels.forEach((panel, i) => {
      panel.root.classList.toggle('chosen', panel === chosen);
      select('#tabs').children[i].ariaPressed = String(panel === chosen);
    });
    this.#redraw();
  }

  /** Marks what differs between the runs, and gives a name and a target for each such place. @param {Trace} trace */
  #landmarks({ difference, replay }) {
    /** @type {[text: string, target: (panel: Panel) => number, mark?: string][]} */
    const landmarks = [];
    const racers = replay ? markRace(this.panels.map(({ run }) => run)) : undefined;
    for (const side of racers ? [1, 0] : []) {
      this.panels.forEach((panel, i) => (panel.racers = racers?.[i] ?? []));
      const owner = this.panels.find((panel) => panel.racers[side]) ?? this.panels[0];
      const callback = /** @type {Callback} */ (owner.racers[side]);
      const target = (/** @type {Panel} */ panel) => Math.min(panel.racers[side]?.until ?? Infinity, panel.last);
      landmarks.unshift([nameOf(owner.run, callback), target, callback.mark]);
    }
    if (difference) {
      const lineOf = (/** @type {Panel} */ { run }) => run.terminal.stdoutLines[difference - 1];
      for (const panel of this.panels) panel.console.difference = lineOf(panel)?.[1];
      landmarks.push(['Go to the first difference', (panel) => lineOf(panel)?.[0] ?? panel.last]);
    }
    if (this.panels.some(({ failure }) => failure))
      landmarks.push(['Go to the failure', ({ failure, at }) => failure ?? at]);
    return landmarks;
  }

  /** Replaces what the page shows, and goes to the first place where the runs differ, or where they fail. @param {Trace} trace */
  open(trace) {
    const { logs, reasons = '', replay } = trace;
    const chosen = this.panels.find(({ root }) => root.classList.contains('chosen'))?.title;
    this.#pause();
    this.panels = logs.map(readLog).map((run, i) => {
      const title = replay ? ['The ordinary order', 'This schedule'][i] : run.mode;
      return new Panel(run, title, this.#jump);
    });
    select('#panels').replaceChildren(...this.panels.map(({ root }) => root));
    select('#panels').classList.toggle('several', logs.length > 1);
    select('#tabs').replaceChildren(...this.panels.map((panel) => button(panel.title, () => this.#choose(panel))));
    select('#tabs').hidden = logs.length < 2;
    select('#title').textContent = document.title = `${this.panels[0].run.program} · phased`;

    const landmarks = this.#landmarks(trace);
    const [{ run, last, failure }] = this.panels;
    const verdict = trace.verdict || (failure ? storyOf(run, last) : '');
    select('#verdict').hidden = !verdict;
    select('#verdict p').textContent = verdict;
    select('#reasons').hidden = !reasons;
    select('#reasons ul').replaceChildren(...reasons.split('\n').map((reason) => element('li', reason)));
    select('#landmarks').replaceChildren(
      ...landmarks.map(([text, target, mark]) => {
        const link = button(text, () => this.#go(target));
        if (mark) link.dataset.mark = mark;
        return link;
      }),
    );
    const start = (landmarks.find(([, , mark]) => mark === 'B') ?? landmarks[0])?.[1];
    for (const panel of this.panels) panel.at = start?.(panel) ?? 0;
    this.#choose(this.panels.find(({ title }) => title === chosen) ?? this.panels[replay ? 1 : 0]);
  }

  /** Goes to the beginning of the last callback from a queue. @param {string} name */
  goToLast(name) {
    this.#go(({ run, at }) => run.callbacks.findLast(({ queue }) => queue === name)?.until ?? at);
  }

  /** Goes to the step that the page's address names, if it names one. */
  followLink() {
    const steps = /^#step=([\d,]+)$/.exec(location.hash)?.[1].split(',');
    if (steps) this.#go(({ at }, i) => Number(steps[i] ?? at));
  }
}

const viewer = new Viewer();
{
  /** @type {Trace} */
  const trace = JSON.parse(select('#data').textContent ?? '');
  if (trace.logs.length) viewer.open(trace);
  if (trace.logs.length) viewer.followLink();
}
