// One step of one run.
/* global select, element, button, Rows, ConsoleView, Timeline, countUpTo */
/* global waitingAt, causesOf, slowestOf, apiName, nameOf, readFrame, frameName, storyOf, isFailure, milliseconds, SLOW */
/* exported Panel */

const CHIPS = 5;
const LONGEST_LIST = 50;
const SLOWEST = 5;
const DEEPEST_STACK = 24; // see inspect/trace/location.c
/** A run with more callbacks, or with a slow one, shows its timeline unasked. */
const MANY_CALLBACKS = 100;
/** On the virtual clock, a callback takes a few microseconds that mean nothing. */
const INSTANT = 10;

const NODE = {
  ring: ['timers', 'pending', 'idle/prepare', 'poll', 'check', 'close'],
  centre: ['nextTick', 'microtasks'],
  queues: ['nextTick', 'microtasks', 'timers', 'poll', 'check'],
};
const BROWSER = {
  ring: ['input', 'timers', 'messages', 'network', 'DOM', 'rendering', 'idle'],
  centre: ['microtasks'],
  queues: ['microtasks', 'timers', 'messages', 'network', 'rendering'],
};

/** The style sheet sets these in a ring where there is room, and else in a row. @param {typeof NODE} layout */
function drawLoop({ ring, centre }) {
  /** @param {string} name @param {number} x @param {number} y Both from -1 to 1. */
  function station(name, x, y, className = '') {
    const node = element('li', name, className);
    Object.assign(node.style, { left: `${50 + 50 * x}%`, top: `${50 + 50 * y}%` });
    return node;
  }
  const angle = (/** @type {number} */ i) => (2 * Math.PI * i) / ring.length;
  // A browser picks among its sources, and does not go round them.
  const kind = ring === NODE.ring ? 'phase' : '';
  return [
    ...ring.map((name, i) => station(name, Math.sin(angle(i)), -Math.cos(angle(i)), kind)),
    ...centre.map((name, i) => station(name, 0, 0.36 * i - 0.18 * (centre.length - 1), 'drain')),
  ];
}

class Panel {
  at = 0;
  root = /** @type {HTMLElement} */ (
    select('article', /** @type {HTMLTemplateElement} */ (select('#panel')).content).cloneNode(true)
  );
  #layout;
  #source;
  #timeline;
  #file;
  #line = 0;
  /** The two callbacks that race. @type {(Callback | undefined)[]} */
  racers = [];

  /**
   * @param {Run} run @param {string} title
   * @param {(panel: Panel, step: number, line?: number) => void} go
   */
  constructor(run, title, go) {
    this.run = run;
    this.title = title;
    this.go = go;
    this.#file = run.program;
    this.#layout = run.mode === 'browser' ? BROWSER : NODE;
    this.#part('mode').textContent = title;
    this.#part('loop').append(...drawLoop(this.#layout));
    this.#source = new Rows(this.#part('source'), (i) => this.#drawSourceLine(i + 1));
    this.console = new ConsoleView(this.#part('console-box'), run, (i) => go(this, run.terminal.lines[i].step, i));
    this.#timeline = new Timeline(this.#part('timing'), run, ({ until }) => go(this, until));

    const slowest = slowestOf(run, SLOWEST);
    this.#part('slowest').append(...slowest.map((each) => this.#item([each], `${milliseconds(each.duration)}: `)));
    this.#part('timing').toggleAttribute('open', run.callbacks.length > MANY_CALLBACKS || slowest[0]?.duration > SLOW);
    this.#part('timing').ontoggle = () => this.show(this.at);
  }

  /** @param {string} name */
  #part = (name) => select(`.${name}`, this.root);

  /** A list item with a link to each callback. @param {Callback[]} callbacks */
  #item(callbacks, before = '') {
    const item = element('li');
    item.append(
      ...callbacks.map((callback) => {
        const link = button(before + nameOf(this.run, callback), () => this.go(this, callback.until));
        return this.#marked(link, callback);
      }),
    );
    return item;
  }

  /** @param {HTMLElement} node @param {Callback} [callback] */
  #marked(node, callback) {
    if (callback?.mark) node.dataset.mark = callback.mark;
    return node;
  }

  get last() {
    return this.run.steps.length - 1;
  }

  /** The step of the error that made the run fail, or else its end, if it failed. */
  get failure() {
    const { steps } = this.run;
    const { status, running } = steps[this.last];
    if (!status) return undefined;
    const error = running?.failure ?? steps.find(isFailure);
    return error ? steps.indexOf(error) : this.last;
  }

  /** The step at which the callback or line that is `count` further on, or back, begins. */
  stepAfter(/** @type {'call' | 'callback' | 'line'} */ unit, /** @type {number} */ count) {
    if (unit === 'call') return this.at + count;
    /** @type {any[]} */
    const items = unit === 'line' ? this.run.terminal.lines : this.run.callbacks;
    const stepOf = (/** @type {any} */ item) => item.step ?? item.until;
    const item = items[countUpTo(items, stepOf, count > 0 ? this.at : this.at - 1) + (count > 0 ? count - 1 : count)];
    return item ? stepOf(item) : count > 0 ? this.last : 0;
  }

  /** @param {number} at @param {number} [line] Of the output, to bring into sight. */
  show(at, line) {
    this.at = Math.max(0, Math.min(this.last, at));
    const step = this.run.steps[this.at];
    this.#part('story').textContent = storyOf(this.run, this.at);
    this.#part('story').classList.toggle('failed', /^(throw|un)/.test(step.type) || Boolean(step.status));
    this.#showLoop(step);
    this.#showStack(step);
    this.#showQueues(step);
    this.#showCause(step);
    this.#showSource(step);
    this.#timeline.show(step);
    this.console.show(this.at, line);
  }

  /** @param {number} number */
  #drawSourceLine(number) {
    const text = this.run.sources.get(this.#file)?.[number - 1].slice(0, 5000);
    const row = element('div', text, number === this.#line ? 'current' : '');
    const here = this.racers.filter((each) => each?.site?.file === this.#file && each.site.line === number);
    if (here.length) row.dataset.mark = here.map((each) => each?.mark).join(' ');
    return row;
  }

  /** @param {Step} step */
  #showSource({ site, running, subject, type }) {
    const begins = type === 'begin' && running?.name !== 'main script';
    const fails = type === 'stderr' || type === 'exit';
    // A return leads back to the caller's line.
    const caller = type === 'return' ? readFrame(site?.stack[1] ?? '') : undefined;
    const shown =
      (caller && this.run.sources.has(caller.file) ? caller : site) ??
      (type === 'queued' ? subject?.site : undefined) ??
      (begins ? (running?.entry ?? running?.site) : fails ? running?.failure?.site : undefined);
    this.#file = shown?.file ?? (type === 'start' ? this.run.program : this.#file);
    this.#line = shown?.line ?? 0;
    this.#part('file').textContent = this.#file;
    this.#source.count = this.run.sources.get(this.#file)?.length ?? 0;
    this.#source.draw(this.#line - 1);
  }

  /** @param {Step} step */
  #showLoop({ running, time }) {
    const iteration = running?.iteration ? `iteration ${running.iteration}, ` : '';
    this.#part('clock').textContent = `${iteration}${milliseconds(time)}`;
    for (const station of this.#part('loop').children) {
      station.classList.toggle('current', station.textContent === running?.queue);
      station.classList.toggle('within', station.textContent === (running?.around?.queue ?? running?.phase));
    }
  }

  /** @param {Step} step */
  #showStack(step) {
    const { site, running, type } = step;
    // An uncaught error has left every function.
    const stack = isFailure(step) ? [] : (site?.stack ?? []);
    const frames = stack.map((frame) => element('li', frameName(this.run, frame)));
    if (stack.length === DEEPEST_STACK) frames.push(element('li', 'more functions', 'note'));
    if (type === 'return' || type === 'unwind') frames.shift();
    if (site?.api && !isFailure(step)) frames.unshift(element('li', apiName(site)));
    const callback = type === 'end' ? running?.around : running;
    if (callback) frames.push(this.#marked(element('li', nameOf(this.run, callback), 'task'), callback));
    this.#part('stack').replaceChildren(...(frames.length ? frames : [element('li', 'empty', 'note')]));
    const duration = callback?.duration ?? 0;
    this.#part('duration').textContent = duration < INSTANT ? '' : `runs for ${milliseconds(duration)}`;
  }

  /** @param {Step} step */
  #showQueues({ running, subject }) {
    const parts = [...new Set([...this.#layout.queues, ...this.run.queues.keys()])].flatMap((name) => {
      const { count, first } = waitingAt(this.run.queues.get(name) ?? [], this.at, CHIPS);
      const chips = element('dd');
      for (const each of first) {
        const chip = element('span', nameOf(this.run, each, true), each === subject ? 'chip current' : 'chip');
        chips.append(this.#marked(chip, each));
      }
      if (count > first.length) chips.append(element('span', `and ${count - first.length} more`, 'note'));
      return [element('dt', `${name} (${count})`, name === running?.queue ? 'current' : ''), chips];
    });
    const painted = countUpTo(this.run.frames, ({ until }) => until, this.at);
    if (painted) {
      const changes = element('dd');
      const { paints } = this.run.frames[painted - 1];
      changes.append(...paints.slice(0, LONGEST_LIST).map((text) => element('span', text, 'chip')));
      parts.push(element('dt', `frame ${painted} shows`), changes);
    }
    const box = this.#part('queues');
    box.replaceChildren(...parts);
    const newest = box.querySelector('.chip.current')?.getBoundingClientRect();
    box.scrollTop = newest ? box.scrollTop + newest.bottom - box.getBoundingClientRect().bottom : 0;
  }

  /** @param {Step} step */
  #showCause({ running }) {
    const { links, more } = causesOf(running, LONGEST_LIST);
    const items = links.map(({ callbacks, times }) => {
      const item = this.#item(callbacks);
      if (times > 1) item.append(element('span', ` ${times} times`, 'note'));
      return item;
    });
    if (more) items.push(element('li', `and ${more} earlier callbacks`, 'note'));
    this.#part('cause').replaceChildren(...items);
  }
}
