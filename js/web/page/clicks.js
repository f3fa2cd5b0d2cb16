// --click SELECTOR[@DELAY]
const { post, INPUT } = require('native:schedule');
const { postAfter } = require('native:web_loop');
const { refuse } = require('./refuse.js');

/** How long a click waits for a page that never settles. */
const PATIENCE_MS = 1000;
/** @type {Record<string, number>} */
const UNITS = { '': 1, ms: 1, s: 1000, m: 60_000 };

/** @typedef {{selector: string, delay?: number, done?: boolean}} Click */

/** @param {string} text @returns {Click} */
function parseClick(text) {
  // An @ may also stand in a selector, but only escaped or inside quotes and brackets.
  const [, selector = text, when] = /^(.*[^\\])@([^\]"')]*)$/s.exec(text) ?? [];
  try {
    require('../dom/selectors/parse.js').parseSelectors(selector);
  } catch (error) {
    refuse(`--click: ${Object(error).message}`);
  }
  if (when === undefined) return { selector };
  const [, amount, unit] =
    /^\s*(\d+\.?\d*|\.\d+)\s*(ms|s|m|)$/.exec(when) ??
    refuse(`--click ${text}: '${when}' is not a delay such as 50ms or 1.5s`);
  return { selector, delay: +amount * UNITS[unit] };
}

class Clicks {
  #clicks;
  /** The untimed click whose turn it is, while it waits. @type {Scheduled | undefined} */
  #patience;

  /** @param {string[]} texts */
  constructor(texts) {
    this.#clicks = texts.map(parseClick);
  }

  /** When the page has loaded. */
  start() {
    for (const click of this.#clicks) {
      const perform = () => this.#perform(click);
      if (click.delay !== undefined) click.delay ? postAfter(INPUT, click.delay, perform) : post(INPUT, perform);
    }
    this.#wait();
  }

  /** When the page has nothing left to do. */
  settled() {
    const click = this.#next();
    if (!click || !this.#patience) return;
    this.#patience.close();
    post(INPUT, () => this.#perform(click));
  }

  #next() {
    return this.#clicks.find(({ done }) => !done);
  }

  #wait() {
    const click = this.#next();
    if (click && click.delay === undefined)
      this.#patience ??= postAfter(INPUT, PATIENCE_MS, () => this.#perform(click)).unref();
  }

  /** @param {Click} click */
  #perform(click) {
    require('./document.js');
    const target =
      require('../dom/selectors/query.js').queryFirst(require('native:records').page, click.selector) ??
      refuse(`--click ${click.selector}: no element matches this selector`);
    const release = require('../dom/input/pointer.js').press(target);
    post(INPUT, () => {
      release();
      click.done = true;
      if (click.delay === undefined) this.#patience = undefined;
      this.#wait();
    });
  }
}

module.exports = { Clicks };
