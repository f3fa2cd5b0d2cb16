// What `import` sees of a module in a test. Unlike a real namespace, it lets a spy replace an export.

/** @type {WeakMap<object, object>} */
const views = new WeakMap();

/** @param {object} exports @param {string} name @param {() => unknown} get */
function defineExport(exports, name, get) {
  const set = (/** @type {unknown} */ value) => Object.defineProperty(exports, name, { value, writable: true });
  Object.defineProperty(exports, name, { get, set, enumerable: true, configurable: true });
}

/**
 * CommonJS exports are their own `default`, unless they were compiled from an ES module.
 * @param {any} exports
 * @param {boolean} isCallable Whether the namespace of a function can be called, as without `esModuleInterop`.
 * @returns {any}
 */
function namespaceOf(exports, isCallable = false) {
  if (Object(exports) !== exports) return { default: exports };
  if (exports.__esModule) return exports;
  let view = views.get(exports);
  if (!view) {
    const whole = Object.assign(isCallable && typeof exports === 'function' ? function () {}.bind(null) : {}, {
      default: exports,
    });
    const home = (/** @type {PropertyKey} */ key) => (key === 'default' ? whole : exports);
    view = new Proxy(whole, {
      apply: (_, self, args) => Reflect.apply(exports, self, args),
      construct: (_, args, target) => Reflect.construct(exports, args, target === view ? exports : target),
      // Awaiting a namespace must not call an export.
      get: (_, key) => (key === 'then' ? undefined : home(key)[key]),
      set: (_, key, value) => Reflect.set(home(key), key, value),
      has: (_, key) => key in home(key),
      ownKeys: () => [...new Set([...Object.keys(exports), 'default'])],
      defineProperty: (_, key, descriptor) => Reflect.defineProperty(home(key), key, descriptor),
      deleteProperty: (_, key) => Reflect.deleteProperty(home(key), key),
      getOwnPropertyDescriptor(_, key) {
        const descriptor = Reflect.getOwnPropertyDescriptor(home(key), key);
        return descriptor && { ...descriptor, configurable: true };
      },
    });
    views.set(exports, view);
  }
  return view;
}

module.exports = { defineExport, namespaceOf };
