// Gives a class the shape that the constructors of Intl have, and keeps its instances out of a script's reach.
const { Options, isObject } = require('./options.js');

const FALLBACK = Symbol('IntlLegacyConstructedSymbol');

/** Lets a subclass put its private fields on any object. */
class Target {
  /** @param {object} target */
  constructor(target) {
    return target;
  }
}

/** A hidden field. `of` throws for an object that lacks it. @param {string} owner */
function newSlot(owner) {
  return class Slot extends Target {
    #value;

    /** @param {object} target @param {any} value */
    constructor(target, value) {
      super(target);
      this.#value = value;
    }

    /** @param {unknown} target */
    static find(target) {
      return isObject(target) && #value in target ? target.#value : undefined;
    }

    /** @param {any} target @param {string} method */
    static of(target, method) {
      try {
        return target.#value;
      } catch {
        const shown = isObject(target) ? '#<Object>' : String(target);
        throw new TypeError(`Method ${owner}.prototype.${method} called on incompatible receiver ${shown}`);
      }
    }
  };
}

/** Copies methods and getters as a class would define them. @param {object} target @param {object} members */
function addMembers(target, members) {
  for (const key of Reflect.ownKeys(members)) {
    const descriptor = { __proto__: null, ...Object.getOwnPropertyDescriptor(members, key), enumerable: false };
    Object.defineProperty(target, key, descriptor);
  }
  return target;
}

/** @param {object} target @param {PropertyKey} key @param {unknown} value */
const addConstant = (target, key, value) =>
  Object.defineProperty(target, key, /** @type {{}} */ ({ __proto__: null, value, configurable: true }));

/**
 * @param {object} service
 * @param {string} service.name
 * @param {ReturnType<typeof newSlot>} service.Slot
 * @param {(first: any, options: any) => unknown} service.create makes what the slot holds
 * @param {object} service.members
 * @param {number} [service.length]
 * @param {boolean} [service.callable] without `new`
 * @param {boolean} [service.chains] a call on an object that inherits from it leaves the instance there
 * @param {boolean} [service.negotiates] whether it has supportedLocalesOf()
 */
function defineService({ name, Slot, create, members, length = 0, callable, chains, negotiates = true }) {
  /** @this {any} @param {unknown} first @param {unknown} options @returns {any} */
  function Service(first, options) {
    if (new.target) return new Slot(this, create(first, options));
    if (!callable) throw new TypeError(`Constructor Intl.${name} requires 'new'`);
    const made = Reflect.construct(Service, [first, options]);
    if (!chains || !Object.prototype.isPrototypeOf.call(Service.prototype, this)) return made;
    return Object.defineProperty(this, FALLBACK, { value: made });
  }
  addConstant(Service, 'name', name);
  addConstant(Service, 'length', length);
  Object.defineProperty(Service, 'prototype', /** @type {{}} */ ({ __proto__: null, writable: false }));
  addConstant(addMembers(Service.prototype, members), Symbol.toStringTag, `Intl.${name}`);
  if (!negotiates) return Service;
  return addMembers(Service, {
    /** @param {unknown} locales @param {unknown} [options] */
    supportedLocalesOf(locales, options = undefined) {
      const { requestedLocales, supportedPrefix } = require('./resolve.js');
      const requested = requestedLocales(locales);
      new Options(options, `Intl.${name}.supportedLocalesOf`, true).matcher();
      return requested.filter((tag) => supportedPrefix(tag));
    },
  });
}

/** The instance that such a call left on `target`, or else `target`. @param {any} target @param {Function} Service */
const unchained = (target, Service) =>
  (Object.prototype.isPrototypeOf.call(Service.prototype, target) && target[FALLBACK]) || target;

module.exports = { addConstant, addMembers, defineService, newSlot, unchained };
