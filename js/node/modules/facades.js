// What `import` sees of the things that are not ES modules: built-ins, CommonJS files and JSON.
const host = require('native:host');
const { builtinName, hasBuiltin, loadBuiltin } = require('./builtins.js');
const { Module, compileWrapped, loadFile, place, readJson } = require('./commonjs.js');
const { isTyped } = require('./packages.js');

/** @typedef {import('../../modules/graph.js').Declared} Declared */

/** Each copies a built-in's exports into its facade again. @type {(() => void)[]} */
const refills = [];

/**
 * The URL of a built-in's facade. Its query lists the names that the importer wants, so that the others stay unloaded.
 * With no query it has all.
 * @param {string} name
 * @param {string[]} names
 */
function builtinUrl(name, names) {
  const wantsAll = !names.length || names.includes('*') || !hasBuiltin(name);
  return `node:${name}${wantsAll ? '' : `?${[...new Set(names)].sort()}`}`;
}

/** A name that only Node has is exported as `undefined`. @param {string} url From `builtinUrl`. @returns {Declared} */
function builtinFacade(url) {
  const [id, query] = url.split('?');
  const builtin = /** @type {string} */ (builtinName(id));
  const exports = loadBuiltin(builtin);
  const absent = () => require('./absent.js').absentNames(builtin);
  const names = new Set(
    query?.split(',').filter((name) => name === 'default' || name in exports || absent().includes(name)) ?? [
      ...Object.keys(exports),
      ...absent(),
    ],
  );
  names.delete('default');
  return {
    names: ['default', ...names],
    fill(set) {
      const refill = () => names.forEach((name) => set(name, exports[name]));
      set('default', exports);
      refill();
      refills.push(refill);
    },
  };
}

/**
 * @param {string} file
 * @param {string} source
 * @param {Set<string>} names Gains those of the file, and of the files whose exports it passes on.
 * @param {Set<string>} seen
 */
function collectNames(file, source, names, seen) {
  seen.add(file);
  const scan = () => JSON.stringify(require('./named-exports.js').scanExports(source));
  /** @type {{names: string[], passedOn: string[]}} */
  const scanned = JSON.parse(require('native:cache').remember(`exports ${file}`, source, scan));
  for (const name of scanned.names) names.add(name);
  for (const request of scanned.passedOn) {
    try {
      const other = Module._resolveFilename(request, place(new Module(file), file));
      if (other[0] === '/' && !/\.(?:json|node)$/.test(other) && !seen.has(other)) {
        const text = host.readText(other);
        collectNames(
          other,
          isTyped(other) ? require('./typescript.js').toJavaScript(text, other).code : text,
          names,
          seen,
        );
      }
    } catch {
      // Running the file will say what is wrong, if it gets that far.
    }
  }
}

/** @param {string} file @param {string} source @param {string[]} [promised] Names that its text need not show. @returns {Declared} */
function commonJsFacade(file, source, promised = []) {
  // A file of types alone is CommonJS, and `export *` must not pass on a name that replaces its barrel's exports.
  const whole = isTyped(file) ? ['default'] : ['default', 'module.exports'];
  /** @type {Set<string>} */
  const names = new Set();
  try {
    collectNames(file, source, names, new Set());
  } catch (error) {
    compileWrapped(source, file); // This throws the syntax error with the file's name.
    throw error;
  }
  for (const name of promised) names.add(name);
  for (const name of whole) names.delete(name);
  return {
    names: [...whole, ...names],
    fill(set) {
      const { exports } = Module._cache[file] ?? loadFile(new Module(file), file);
      const hasDefault = isTyped(file) && exports?.__esModule && 'default' in exports;
      for (const name of whole) set(name, hasDefault ? exports.default : exports);
      for (const name of names) {
        try {
          if (Object.hasOwn(exports, name) || promised.includes(name)) set(name, exports[name]);
        } catch {
          // A getter that throws leaves its export undefined.
        }
      }
    },
  };
}

/** Shares its value with `require`. @param {string} file @returns {Declared} */
function jsonFacade(file) {
  const { exports } = (Module._cache[file] ??= Object.assign(place(new Module(file), file), {
    exports: readJson(file),
    loaded: true,
  }));
  return valueFacade(exports);
}

/** @param {unknown} value @returns {Declared} */
const valueFacade = (value) => ({ names: ['default'], fill: (set) => set('default', value) });

const syncBuiltinESMExports = () => refills.forEach((refill) => refill());

module.exports = { builtinUrl, builtinFacade, commonJsFacade, jsonFacade, valueFacade, syncBuiltinESMExports };
