// mock.fn() and mock.method(): functions that record their calls.
const { invalidArgValue } = require('../../format/errors.js');
const { validateFunction, validateInteger } = require('../../format/validate.js');

/** A spy's promise is the real one. @param {unknown} result @param {boolean} isFake */
const perhapsLate = (result, isFake) =>
  isFake && require('native:explorer').asyncMocks ? require('./async-mocks.js').perhapsLate(result) : result;

/** A mock's `mock` property. */
class MockFunctionContext {
  /** @type {object[]} */
  #calls = [];
  /** By the number of the call. @type {Map<number, Function>} */
  #once = new Map();
  #implementation;
  #original;
  #times;
  #putBack;

  /** @param {Function} original @param {Function} implementation @param {number} times @param {() => void} [putBack] */
  constructor(original, implementation, times, putBack) {
    this.#original = original;
    this.#implementation = implementation;
    this.#times = times;
    this.#putBack = putBack;
  }

  get calls() {
    return [...this.#calls];
  }

  callCount() {
    return this.#calls.length;
  }

  /** @param {Function} implementation */
  mockImplementation(implementation) {
    validateFunction(implementation, 'implementation');
    this.#implementation = implementation;
  }

  /** @param {Function} implementation */
  mockImplementationOnce(implementation, onCall = this.#calls.length) {
    validateFunction(implementation, 'implementation');
    validateInteger(onCall, 'onCall', this.#calls.length);
    this.#once.set(onCall, implementation);
  }

  resetCalls() {
    this.#calls = [];
  }

  restore() {
    if (this.#putBack) this.#putBack();
    else this.#implementation = this.#original;
  }

  /** The function that stands in for the original. @param {MockFunctionContext} mock @returns {any} */
  static standIn(mock) {
    /** @param {unknown[]} args @param {unknown} self @param {Function} [target] What `new` was applied to. */
    const call = (args, self, target) => {
      const number = mock.#calls.length;
      const implementation = mock.#once.get(number) ?? mock.#implementation;
      mock.#once.delete(number);
      if (number + 1 === mock.#times) mock.restore();
      let result, error;
      try {
        return (result = target
          ? Reflect.construct(implementation, args, target)
          : perhapsLate(
              Reflect.apply(implementation, self, args),
              implementation !== mock.#original || !mock.#putBack,
            ));
      } catch (thrown) {
        throw (error = thrown);
      } finally {
        const made = { target: target && mock.#original, this: target ? result : self };
        mock.#calls.push({ arguments: args, error, result, stack: new Error(), ...made });
      }
    };
    return new Proxy(mock.#original, {
      apply: (_, self, args) => call(args, self),
      construct: (_, args, target) => call(args, undefined, target),
      get: (original, key, receiver) => (key === 'mock' ? mock : Reflect.get(original, key, receiver)),
    });
  }
}

/** @param {any} object @param {PropertyKey} key @returns {PropertyDescriptor | undefined} */
const describe = (object, key) =>
  object === null
    ? undefined
    : (Object.getOwnPropertyDescriptor(object, key) ?? describe(Object.getPrototypeOf(object), key));

/** Optional functions, then optional options. @param {any[]} args @returns {[Function[], any]} */
const split = (args) => [
  args.filter((each) => typeof each === 'function'),
  args.find((each) => typeof each === 'object') ?? {},
];

class MockTracker {
  /** @type {MockFunctionContext[]} */
  #mocks = [];
  /** @type {InstanceType<typeof import('./mock-timers.js').MockTimers> | undefined} */
  #timers;

  get timers() {
    return (this.#timers ??= new (require('./mock-timers.js').MockTimers)());
  }

  /** @param {Function} original @param {Function} implementation @param {{times?: number}} options @param {() => void} [putBack] */
  #track(original, implementation, { times = Infinity }, putBack) {
    if (times !== Infinity) validateInteger(times, 'options.times', 1);
    const mock = new MockFunctionContext(original, implementation, times, putBack);
    this.#mocks.push(mock);
    return MockFunctionContext.standIn(mock);
  }

  /** @param {unknown[]} args */
  fn(...args) {
    const [[original = function () {}, implementation = original], options] = split(args);
    return this.#track(original, implementation, options);
  }

  /** @param {any} object @param {PropertyKey} key @param {unknown[]} args */
  method(object, key, ...args) {
    const [[implementation], options] = split(args);
    const part = options.getter ? 'get' : options.setter ? 'set' : 'value';
    // Reading a member that is made on first use makes it a plain one.
    const original = part === 'value' ? object[key] : describe(object, key)?.[part];
    if (typeof original !== 'function') throw invalidArgValue('methodName', original, 'must be a method');
    const found = describe(object, key) ?? {};
    const own = Object.hasOwn(object, key);
    const putBack = () => void (own ? Object.defineProperty(object, key, found) : delete object[key]);
    const standIn = this.#track(original, implementation ?? original, options, putBack);
    const kept = part === 'value' ? { enumerable: found.enumerable, writable: true } : found;
    Object.defineProperty(object, key, { ...kept, ...(!own && { configurable: true }), [part]: standIn });
    return standIn;
  }

  /** @param {any} object @param {PropertyKey} key @param {unknown[]} args */
  getter(object, key, ...args) {
    const [functions, options] = split(args);
    return this.method(object, key, ...functions, { ...options, getter: true });
  }

  /** @param {any} object @param {PropertyKey} key @param {unknown[]} args */
  setter(object, key, ...args) {
    const [functions, options] = split(args);
    return this.method(object, key, ...functions, { ...options, setter: true });
  }

  restoreAll() {
    for (const mock of this.#mocks.toReversed()) mock.restore();
  }

  reset() {
    this.restoreAll();
    this.#timers?.reset();
    this.#mocks = [];
  }
}

module.exports = { MockTracker };
