// Shares one monitor among a thread's watchers, and gives each event of each a callback of its own.
const { jobs, perform } = require('native:fs');
const { open } = require('native:monitor');
const { context, swapContext } = require('native:schedule');
const { keepStepsApart } = require('./calls.js');

/** @typedef {(renames: boolean, name: ArrayBuffer) => void} Listener */

/** Open while anything is watched. @type {FileMonitor | undefined} */
let monitor;
/** By the number of their path. @type {Map<number, Set<Subscription>>} */
const subscriptions = new Map();
let referenced = 0;
/** The last is the next. @type {[Subscription, FileEvent][]} */
let due = [];

function nextDue() {
  for (;;) {
    const next = due.pop();
    if (next?.[0].active) return next;
    if (next) continue;
    const events = monitor?.read();
    if (!events?.length) return undefined;
    due = events.flatMap((event) =>
      Array.from(subscriptions.get(event[0]) ?? [], (to) => /** @type {[Subscription, FileEvent]} */ ([to, event])),
    );
    due.reverse();
  }
}

function deliver() {
  const next = nextDue();
  if (!next) return;
  const [subscription, [, renames, name]] = next;
  // As in Node, a change that this callback makes is told in the same poll phase.
  monitor?.again();
  const outer = swapContext(subscription.context);
  try {
    subscription.listener(renames, name);
  } finally {
    swapContext(outer);
  }
}

function closeIfIdle() {
  if (subscriptions.size) return;
  monitor?.close();
  monitor = undefined;
  keepStepsApart(false);
}

class Subscription {
  active = true;
  context = context();
  #referenced = false;

  /** @param {number} number @param {Listener} listener */
  constructor(number, listener) {
    this.number = number;
    this.listener = listener;
    subscriptions.set(number, (subscriptions.get(number) ?? new Set()).add(this));
  }

  /** @param {boolean} keepsAlive */
  ref(keepsAlive) {
    if (!this.active) return;
    referenced += Number(keepsAlive) - Number(this.#referenced);
    this.#referenced = keepsAlive;
    monitor?.ref(referenced > 0);
  }

  close() {
    if (!this.active) return;
    this.ref(false);
    this.active = false;
    const all = /** @type {Set<Subscription>} */ (subscriptions.get(this.number));
    all.delete(this);
    if (all.size) return;
    subscriptions.delete(this.number);
    monitor?.remove(this.number);
    closeIfIdle();
  }
}

/**
 * @param {import('./arguments.js').Path} path
 * @param {boolean} keepsAlive
 * @param {Listener} listener
 * @returns {Subscription | number} Or a negative errno.
 */
function subscribe(path, keepsAlive, listener) {
  const opened = monitor ?? open(deliver);
  if (typeof opened === 'number') return opened;
  monitor = opened;
  keepStepsApart(true);
  const number = perform([jobs.watch, path, null, opened.descriptor()]);
  if (number < 0) {
    closeIfIdle();
    return number;
  }
  const subscription = new Subscription(number, listener);
  subscription.ref(keepsAlive);
  return subscription;
}

module.exports = { subscribe };
