// CommonJS: the Module class and `require`. Tools replace its underscored members, so they are called by those names.
const host = require('native:host');
const engine = require('native:modules');
const { folderOf, formatOf, isTyped, searchPaths } = require('./packages.js');

/** @type {typeof import('./builtins.js') | undefined} */
let builtinsModule;
const builtins = () => (builtinsModule ??= require('./builtins.js'));
const errors = () => require('../../format/errors.js');
const esm = () => require('./esm.js');
const resolver = () => require('./resolve.js');

engine.onImport(() => esm().graph);

/** @type {Module | undefined} */
let main;
/** Files by the folder, then the request, that found them. @type {Map<string | undefined, Map<string, string>>} */
const found = new Map();

/** `wrap` gives a file's whole function as text, if a tool has changed the wrapper. @type {{wrap?: (source: string) => string | undefined}} */
const hooks = {};

/**
 * A file's code as a function.
 * @param {string} source
 * @param {string} file
 * @returns {Function}
 */
function compileWrapped(source, file) {
  try {
    const rewrapped = hooks.wrap?.(source);
    if (rewrapped !== undefined) return engine.compileScript(rewrapped, file)();
    return engine.compileCommonJs(source, file)();
  } catch (error) {
    // The engine blames the wrapper's last line for a bracket that the file left open.
    const lines = source.split('\n');
    if (require('native:stack').lineOf(error) > lines.length) {
      const message = 'Unexpected end of input';
      const end = `${file}:${lines.length}:${lines[lines.length - 1].length + 1}`;
      Object.assign(/** @type {Error} */ (error), { message, stack: `SyntaxError: ${message}\n    at ${end}` });
    }
    throw error;
  }
}

/**
 * Compiles as CommonJS, or returns nothing if only an ES module could have this syntax.
 * @template T
 * @param {(source: string, file: string) => T} compile
 * @param {string} source
 * @param {string} file
 */
function compileUnlessModule(compile, source, file) {
  try {
    return compile(source, file);
  } catch (error) {
    if (error instanceof SyntaxError && engine.isModule(source, error)) return undefined;
    throw error;
  }
}

/** @param {string} file */
function readJson(file) {
  const text = host.readText(file);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new SyntaxError(`${file}: ${/** @type {Error} */ (error).message}`);
  }
}

/** @param {unknown} id @param {string} name */
function checkRequest(id, name) {
  if (typeof id !== 'string') throw errors().invalidArgType(name, 'string', id);
  if (id === '') throw errors().invalidArgValue(name, id, 'must be a non-empty string');
}

class Module {
  /** @type {Record<string, Module | undefined>} */
  static _cache = Object.create(null);

  /** @type {Record<string, (module: Module, file: string) => void>} */
  static _extensions = Object.assign(Object.create(null), {
    /** @param {Module} module @param {string} file */
    '.js': (module, file) => module._compile(host.readText(file), file, formatOf(file)),
    /** @param {Module} json @param {string} file */
    '.json': (json, file) => void (json.exports = readJson(file)),
    /** @param {Module} _module @param {string} file */
    '.node': (_module, file) => {
      throw errors().unsupported(`The native addon ${file}`);
    },
  });

  /** @type {Module | null | undefined} */
  #parent;

  /** @param {string} [id] @param {Module | null} [parent] */
  constructor(id = '', parent) {
    this.id = id;
    this.path = id.includes('/') ? folderOf(id) : '.';
    /** @type {any} */
    this.exports = {};
    /** @type {string | null} */
    this.filename = null;
    this.loaded = false;
    /** @type {Module[]} */
    this.children = [];
    /** @type {string[]} */
    this.paths = [];
    this.#parent = parent;
    parent?.children?.push(this);
  }

  get parent() {
    return this.#parent;
  }
  set parent(parent) {
    this.#parent = parent;
  }

  /**
   * @param {string} request
   * @param {Module | null | undefined} parent
   * @param {boolean} [_isMain]
   * @param {{paths?: unknown}} [options]
   * @returns {string}
   */
  static _resolveFilename(request, parent, _isMain, options) {
    if (request[0] !== '.' && builtins().builtinName(request)) return request;
    return resolver().resolveRequire(request, parent, Object.keys(Module._extensions), options?.paths);
  }

  /** @param {string} request @param {Module | null} [parent] @param {boolean} [isMain] @returns {any} */
  static _load(request, parent, isMain = false) {
    let known = found.get(parent?.path);
    if (!known) found.set(parent?.path, (known = new Map()));
    let file = known.get(request);
    if (file === undefined || !Module._cache[file]) {
      const builtin = request[0] !== '.' && builtins().builtinName(request);
      if (builtin && !Module._cache[request]) return builtins().loadBuiltin(builtin);
      if (!builtin && request.startsWith('node:')) throw builtins().unknownBuiltin(request);
      known.set(request, (file = Module._resolveFilename(request, parent, isMain)));
    }
    const cached = Module._cache[file];
    if (cached) {
      if (parent?.children && !parent.children.includes(cached)) parent.children.push(cached);
      return cached.exports;
    }
    // A package's `imports`, or a tool's alias, may lead to a built-in.
    if (file[0] !== '/' && builtins().builtinName(file)) return Module._load(file);
    return loadFile(isMain ? newMain(file) : new Module(file, parent), file).exports;
  }

  /** @param {string} id */
  require(id) {
    checkRequest(id, 'id');
    return Module._load(id, this, false);
  }

  /** @param {string} file */
  load(file) {
    place(this, file);
    // The longest extension that has a loader, as in `.test.js`.
    let dot = file.indexOf('.', file.lastIndexOf('/') + 2);
    while (dot >= 0 && !Module._extensions[file.slice(dot)]) dot = file.indexOf('.', dot + 1);
    Module._extensions[dot < 0 ? '.js' : file.slice(dot)](this, file);
    this.loaded = true;
  }

  /** @param {string} source @param {string} file @param {string} [format] */
  _compile(source, file, format) {
    // A tool that has taken over the extension has compiled it already.
    if (isTyped(file) && !Module._extensions[file.slice(file.lastIndexOf('.'))]) {
      ({ code: source, format } = require('./typescript.js').toJavaScript(source, file));
    }
    let body = precompiled.get(file);
    precompiled.delete(file);
    if (format !== 'module') {
      body ??= format ? compileWrapped(source, file) : compileUnlessModule(compileWrapped, source, file);
    }
    if (body) return body.call(this.exports, this.exports, makeRequire(this), this, file, folderOf(file));
    if (this !== main) return void (this.exports = esm().requireModule(file, source, this.parent?.filename));
    main = undefined;
    delete Module._cache[file];
    return esm().runMain(file, source);
  }
}

/** Bodies that `import` compiled to learn their format, until their turn to run. @type {Map<string, Function>} */
const precompiled = new Map();

/** @param {Module} module @param {string} file */
function place(module, file) {
  module.filename = file;
  module.paths = searchPaths(folderOf(file));
  return module;
}

/** A module that throws is forgotten, so that it can be tried again. @param {Module} module @param {string} file */
function loadFile(module, file) {
  Module._cache[file] = module;
  let threw = true;
  try {
    module.load(file);
    threw = false;
    return module;
  } finally {
    if (threw) {
      delete Module._cache[file];
      const siblings = module.parent?.children ?? [];
      if (siblings.includes(module)) siblings.splice(siblings.indexOf(module), 1);
    }
  }
}

/** @param {Module} module */
function makeRequire(module) {
  /** @param {string} id */
  const require = (id) => module.require(id);
  /** @param {string} request @param {{paths?: unknown}} [options] */
  const resolve = (request, options) => {
    checkRequest(request, 'request');
    return Module._resolveFilename(request, module, false, options);
  };
  /** @param {string} request */
  resolve.paths = (request) => (builtins().builtinName(request) ? null : resolver().foldersFor(request, module));
  require.resolve = resolve;
  require.main = main;
  require.extensions = Module._extensions;
  require.cache = Module._cache;
  return require;
}

/** @param {string} file Its real path. */
function newMain(file) {
  main = new Module(file, null);
  main.id = '.';
  return main;
}

module.exports = {
  Module,
  hooks,
  precompiled,
  compileWrapped,
  compileUnlessModule,
  readJson,
  loadFile,
  makeRequire,
  newMain,
  place,
  mainModule: () => main,
};
