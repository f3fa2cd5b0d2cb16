// --click SELECTOR[@DELAY]
const { post, INPUT, MESSAGE } = require('native:schedule');
const { postAfter } = require('native:web_loop');
const { refuse } = require('./refuse.js');

/** How long a click waits for a page that never settles. */
const PATIENCE_MS = 1000;
/** And how long for its element, on such a page. */
const ELEMENT_PATIENCE_MS = 30_000;
/** @type {Record<string, number>} */
const UNITS = { '': 1, ms: 1, s: 1000, m: 60_000 };

/**
 * @typedef {object} Click
 * @property {string} selector
 * @property {number} [delay]
 * @property {boolean} [begun] Its turn has come.
 * @property {boolean} [done]
 * @property {Scheduled} [timer] Runs while it waits for its element.
 */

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

/** @param {Click} click */
function targetOf({ selector }) {
  require('./document.js');
  return require('../dom/selectors/query.js').queryFirst(require('native:records').page, selector);
}

/** @param {Click} click */
const giveUp = ({ selector }) => refuse(`--click ${selector}: no element matches this selector`);

class Clicks {
  #clicks;
  /** The untimed click whose turn it is, once its element is there. Explore may run it early. @type {Scheduled | undefined} */
  #patience;
  /** Those that wait for their elements. @type {Set<Click>} */
  #missing = new Set();
  /** Hears of changes to the page meanwhile. @type {import('native:observers').Observer | undefined} */
  #observer;

  /** @param {string[]} texts */
  constructor(texts) {
    this.#clicks = texts.map(parseClick);
  }

  /** When the page has loaded. */
  start() {
    for (const click of this.#clicks) {
      if (click.delay === undefined) continue;
      const perform = () => this.#perform(click);
      click.delay ? postAfter(INPUT, click.delay, perform) : post(INPUT, perform);
    }
    this.#wait();
  }

  /** When the page has nothing left to do. */
  settled() {
    // A selector such as :checked may come to match with no change to the tree.
    const appeared = this.#look();
    const click = this.#next();
    if (click && this.#patience) this.#hasten(click);
    else if (!appeared) for (const each of this.#missing) giveUp(each);
  }

  #next() {
    return this.#clicks.find(({ done }) => !done);
  }

  #wait() {
    const click = this.#next();
    if (!click || click.delay !== undefined || click.begun) return;
    click.begun = true;
    if (targetOf(click)) return this.#bePatient(click);
    this.#awaitElement(click);
    // If the element comes within this time, the click comes no later for having waited.
    postAfter(MESSAGE, PATIENCE_MS, () => {
      if (!click.done && this.#patience) this.#hasten(click);
    }).unref();
  }

  /** @param {Click} click */
  #bePatient(click) {
    this.#patience = postAfter(INPUT, PATIENCE_MS, () => this.#perform(click)).unref();
  }

  /** @param {Click} click */
  #hasten(click) {
    this.#patience?.close();
    this.#patience = undefined;
    post(INPUT, () => this.#perform(click));
  }

  /** @param {Click} click */
  #awaitElement(click) {
    const { newObserver, ATTRIBUTES, CHILDREN, DATA, SUBTREE } = require('native:observers');
    this.#missing.add(click);
    click.timer = postAfter(MESSAGE, ELEMENT_PATIENCE_MS, () =>
      targetOf(click) ? this.#look() : giveUp(click),
    ).unref();
    this.#observer ??= newObserver({ wake: () => void post(MESSAGE, () => this.#look()) }, Object.prototype);
    this.#observer.observe(require('native:records').page, ATTRIBUTES | CHILDREN | DATA | SUBTREE);
  }

  /** Returns whether an element has appeared. */
  #look() {
    const appeared = [...this.#missing].filter(targetOf);
    for (const click of appeared) {
      this.#missing.delete(click);
      click.timer?.close();
      if (click.delay !== undefined) post(INPUT, () => this.#perform(click));
      else this.#bePatient(click);
    }
    if (this.#missing.size === 0) this.#observer?.disconnect();
    this.#observer?.takeRecords();
    this.#observer?.endTransient();
    this.#observer?.rest();
    return appeared.length > 0;
  }

  /** @param {Click} click */
  #perform(click) {
    if (click.delay === undefined) this.#patience = undefined;
    const target = targetOf(click);
    if (!target) return this.#awaitElement(click);
    const release = require('../dom/input/pointer.js').press(target);
    post(INPUT, () => {
      release();
      click.done = true;
      this.#wait();
    });
  }
}

module.exports = { Clicks };
