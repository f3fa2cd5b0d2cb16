// node:domain. A domain follows timers, ticks, file callbacks and emitters, but not promise jobs.
const { addBinder } = require('../binders.js');
const { state } = require('../process/lifecycle.js');
const EventEmitter = /** @type {any} */ (require('./events.js'));
const process = require('./process.js');

/** Those that were entered and not left, the active one last. @type {Domain[]} */
const entered = [];

/** @param {Domain | null | undefined} domain */
function activate(domain) {
  module.exports.active = process.domain = domain;
}

/** @param {any} target @param {Domain | null} value */
const assignTo = (target, value) =>
  Reflect.defineProperty(target, 'domain', { value, writable: true, configurable: true, enumerable: false });

/** @param {any} error @param {Domain} domain @param {object} notes */
function annotate(error, domain, notes) {
  if (Object(error) === error && assignTo(error, domain)) Object.assign(error, notes);
}

/** An exception leaves the domain entered, which is how `route` finds it. @param {Domain} domain @param {Function} fn */
function bindTo(domain, fn) {
  /** @this {unknown} @param {unknown[]} args */
  return function (...args) {
    domain.enter();
    const result = Reflect.apply(fn, this, args);
    domain.exit();
    return result;
  };
}

class Domain extends EventEmitter {
  /** @type {any[]} */
  members = [];

  enter() {
    entered.push(this);
    activate(this);
  }

  /** Also leaves those that were entered since. */
  exit() {
    if (!entered.includes(this)) return;
    entered.length = entered.lastIndexOf(this);
    activate(entered.at(-1));
  }

  /** @param {any} emitter */
  add(emitter) {
    if (emitter.domain === this) return;
    emitter.domain?.remove(emitter);
    assignTo(emitter, this);
    this.members.push(emitter);
  }

  /** @param {any} emitter */
  remove(emitter) {
    assignTo(emitter, null);
    this.members = this.members.filter((member) => member !== emitter);
  }

  /** @param {Function} fn @param {unknown[]} args */
  run(fn, ...args) {
    return this.bind(fn).apply(this, args);
  }

  /** @param {Function} fn */
  bind(fn) {
    return bindTo(this, fn);
  }

  /** @param {Function} fn Gets a callback's arguments, less the error. */
  intercept(fn) {
    const domain = this;
    const bound = this.bind(fn);
    /** @this {unknown} @param {unknown} error @param {unknown[]} args */
    return function (error, ...args) {
      if (!(error instanceof Error)) return bound.apply(this, args);
      annotate(error, domain, { domainBound: fn, domainThrown: false });
      return void domain.emit('error', error);
    };
  }
}

/**
 * Offers an uncaught error to the entered domains, innermost first. Returns whether one took it.
 * @param {unknown} error
 * @returns {boolean}
 */
function route(error) {
  const domain = entered.at(-1);
  if (!domain) return false;
  annotate(error, domain, { domainThrown: true });
  while (entered.at(-1) === domain) domain.exit();
  try {
    return domain.listenerCount('error') > 0 ? domain.emit('error', error) : route(error);
  } catch (second) {
    if (route(second)) return true;
    throw second;
  } finally {
    entered.length = 0;
    activate(null);
  }
}

const { init, prototype } = EventEmitter;
const { emit } = prototype;

EventEmitter.usingDomains = true;
/** @param {unknown} options */
EventEmitter.init = function (options) {
  assignTo(this, this instanceof Domain ? null : (entered.at(-1) ?? null));
  return init.call(this, options);
};

/** @param {string | symbol} event @param {unknown[]} args */
prototype.emit = function (event, ...args) {
  const { domain } = this;
  if (!(domain instanceof Domain) || this === process) return emit.call(this, event, ...args);
  if (event !== 'error' || this.listenerCount('error')) return domain.bind(emit).call(this, event, ...args);
  const error = args[0] ?? new Error('Unhandled error.');
  annotate(error, domain, { domainEmitter: this, domainThrown: false });
  domain.emit('error', error);
  return false;
};

state.route = route;
addBinder((callback) => (entered.length ? bindTo(entered[entered.length - 1], callback) : callback));

const create = () => new Domain();

module.exports = { Domain, create, createDomain: create, active: /** @type {Domain | null | undefined} */ (null) };
activate(null);
