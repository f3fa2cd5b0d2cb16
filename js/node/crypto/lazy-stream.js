// Hashes, ciphers and signatures are streams, which few scripts use. So `stream` loads only when something looks for it.

/** The options that a stream will be made with. @type {WeakMap<object, unknown>} */
const streamOptions = new WeakMap();

/**
 * Has a class inherit from a stream, whose constructor runs when its state is first read.
 * @param {Function} Class
 * @param {'Transform' | 'Writable'} name
 */
function inheritLazily(Class, name) {
  const states = name === 'Writable' ? ['_writableState'] : ['_readableState', '_writableState'];

  function load() {
    const Stream = /** @type {any} */ (require('../lib/stream.js'))[name];
    const prototype = Object.create(Stream.prototype);
    for (const key of states) {
      Object.defineProperty(prototype, key, {
        get() {
          for (const each of states) this[each] = undefined;
          Stream.call(this, streamOptions.get(this));
          return this[key];
        },
        set(value) {
          Object.defineProperty(this, key, { value, writable: true, enumerable: true, configurable: true });
        },
      });
    }
    Object.setPrototypeOf(Class.prototype, prototype);
    return prototype;
  }

  /** @type {ProxyHandler<object>} */
  const standIn = { get: (_, key, self) => Reflect.get(load(), key, self), getPrototypeOf: load };
  Object.setPrototypeOf(Class.prototype, new Proxy(Object.create(null), standIn));
}

module.exports = { inheritLazily, streamOptions };
