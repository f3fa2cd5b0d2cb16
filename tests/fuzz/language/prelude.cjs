// What a random program can call. Most of these make a value that logs what the engine does with it.
'use strict';
const show = require('./show.cjs');

const FUEL = 150;
const TICKS = 80;
const MAX_LINES = 2000;

module.exports = function prelude() {
  const lines = [];
  const closures = [];
  const names = new WeakMap();
  let fuel = FUEL;
  let tick = 0;

  /** Returns its last argument. */
  function log(label, ...values) {
    const shown = values.map((value) => show(value, names));
    if (lines.length < MAX_LINES) lines.push([...(tick ? [`@${tick}`] : []), show(label, names), ...shown].join(' '));
    return values.at(-1);
  }

  function named(label, object) {
    names.set(object, `<${show(label, names)}>`);
    return object;
  }

  function thenable(label, manner, value) {
    function then(resolve, reject) {
      log(label, 'then');
      if (manner === 'throws') throw value;
      if (manner === 'late') return void Promise.resolve().then(() => resolve(value));
      (manner === 'rejects' ? reject : resolve)(value);
      if (manner === 'twice') throw reject('again');
    }
    return named(label, {
      get then() {
        log(label, 'get then');
        if (manner === 'poisoned') throw value;
        return then;
      },
    });
  }

  /** `quirks` says how a method misbehaves, as in { return: 'throws' }. */
  function iterator(label, values, quirks, deliver) {
    let at = 0;
    const results = {
      next: () => ({ done: at >= values.length, value: values[at++] }),
      return: (value) => ({ done: true, value }),
      throw: (value) => ({ done: false, value }),
    };
    const methods = {};
    for (const [name, result] of Object.entries(results)) {
      if (quirks[name] === 'missing') continue;
      methods[name] = (...args) => {
        log(label, name, ...args);
        const quirk = name !== 'next' || at > 0 ? quirks[name] : null;
        if (quirk === 'throws') throw `${name} threw`;
        if (quirk === 'rejects' && deliver) return Promise.reject(`${name} rejected`);
        const answer = quirk === 'primitive' ? 1 : result(...args);
        if (quirk === 'goes on' && name !== 'next') answer.done = !answer.done;
        return deliver ? deliver(answer) : answer;
      };
    }
    return named(label, methods);
  }

  const helpers = {
    log,
    thenable,
    /** Guards every loop and call, so that a program ends. */
    fuel: () => fuel-- > 0,
    /** Keeps a closure, to be called when all else is done. */
    later: (closure) => void closures.push(closure),

    attempt(label, action) {
      try {
        return log(label, action());
      } catch (error) {
        log(label, 'threw', error);
      }
    },

    /** Starts a chain of promise jobs. From here on each line of the log says how far that has come. */
    startTicking() {
      const step = () => void (++tick < TICKS && Promise.resolve().then(step));
      step();
    },

    watch(label, promise) {
      if (!(promise instanceof Promise)) return log(label, promise);
      promise.then(
        (value) => void log(label, 'fulfilled', value),
        (reason) => void log(label, 'rejected', reason),
      );
      return promise;
    },

    /** An object that converts to this primitive. */
    boxed: (label, value) => named(label, { [Symbol.toPrimitive]: (hint) => log(label, hint, value) }),

    spied(label, target) {
      const traps = ['get', 'set', 'has', 'deleteProperty', 'defineProperty', 'getOwnPropertyDescriptor', 'ownKeys'];
      const trap = (name) => [name, (...args) => (log(label, name, args[1]), Reflect[name](...args))];
      return named(label, new Proxy(target, Object.fromEntries(traps.map(trap))));
    },

    iterable: (label, values, quirks = {}) =>
      named(label, { [Symbol.iterator]: () => (log(label, 'open'), iterator(label, values, quirks)) }),

    asyncIterable(label, values, quirks = {}) {
      const deliver = (answer) => (quirks.results === 'plain' ? answer : Promise.resolve(answer));
      return named(label, {
        [Symbol.asyncIterator]: () => (log(label, 'open'), iterator(label, values, quirks, deliver)),
      });
    },

    /** `kind` is 'dispose' or 'asyncDispose'. */
    resource: (label, kind, action) => named(label, { [Symbol[kind]]: () => (log(label, kind), action()) }),

    raise(value) {
      throw value;
    },
  };
  return { helpers, lines, closures };
};
