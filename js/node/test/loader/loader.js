// Loads the modules of a Jest or Vitest file. They have a cache of their own, which a test may empty, and every
// request goes through the runner, which may answer it with a mock.
const host = require('native:host');
const { loadBuiltin } = require('../../modules/builtins.js');
const { Module, compileWrapped, place } = require('../../modules/commonjs.js');
const { folderOf, isTyped } = require('../../modules/packages.js');
const { toUrl } = require('../../modules/urls.js');
const { mainRealm } = require('../../vm/contexts.js');
const { defineExport, namespaceOf } = require('./namespace.js');
const { rewriteCommonJs, rewriteModule } = require('./rewrite.js');

/** @typedef {import('./rewrite.js').Rewritten} Rewritten */
/** @typedef {{run: Function} & Partial<Rewritten>} Compiled */
/** @typedef {InstanceType<typeof Module> & {evaluation?: Promise<unknown>, waitsFor?: string}} TestModule */
/**
 * A step that an ES module needs done, whose result it is given: an import, or a value that may be a promise.
 * @typedef {Generator<{request: string} | {value: unknown}, void, any>} Steps
 */

/** @param {string} file */
const isInstalled = (file) => file.includes('/node_modules/');

/** @param {string} source @param {string} file @param {string} [extension] To read it as another language. */
function transformed(source, file, extension = '') {
  const { code, mappings } = require('../../../modules/typescript/transform.js').transform(source, file + extension);
  require('native:source_maps').set(file, mappings);
  return code;
}

/** A subclass has `require`, `import`, `resolve` and `mockerFor`. */
class Loader {
  /** @type {Record<string, TestModule | undefined>} */
  cache = Object.create(null);
  /**
   * Whether a module behaves as it does once the TypeScript compiler has made it CommonJS: an import waits for the
   * statements above it, and exports are plain properties.
   */
  likeTsc = false;
  /** What `import.meta` has beyond Node's. */
  meta = {};
  /** @type {Map<string, Compiled>} */
  #compiled = new Map();

  /** @param {import('./rewrite.js').Mocker} mocker @param {string} ownPackage It gives the test's API. */
  constructor(mocker, ownPackage, realm = mainRealm) {
    this.mocker = mocker;
    this.ownPackage = ownPackage;
    this.realm = realm;
  }

  /** A file's text, for the engine or for esbuild. @param {string} file */
  read(file) {
    return host.readText(file).replace(/^#!/, '//');
  }

  /** @param {string} source @param {string} file @param {boolean} mayAwait @returns {Compiled} */
  #compileSource(source, file, mayAwait) {
    const [, compile, run] = this.realm;
    const isPlain = isInstalled(file) && !source.includes(this.mocker.name);
    /** @type {Rewritten} */
    let rewritten;
    try {
      if (isPlain && this.realm === mainRealm) return { run: compileWrapped(source, file) };
      const head = '(function (exports, require, module, __filename, __dirname) {';
      if (isPlain) return { run: run(compile(`${head}\n${source}\n})`, file, 0), 0) };
      rewritten = rewriteCommonJs(source, this.mocker);
    } catch (error) {
      if (/** @type {Error} */ (error).name !== 'SyntaxError') throw error;
      rewritten = rewriteModule(source, this.mocker, mayAwait, this.likeTsc);
    }
    const { head, body, ...rest } = rewritten;
    return { run: run(compile(`${head}\n${body}`, file, 0), 0), ...rest };
  }

  /** @param {string} file @param {boolean} mayAwait @returns {Compiled} */
  compile(file, mayAwait) {
    const source = this.read(file);
    if (isTyped(file)) return this.#compileSource(transformed(source, file), file, mayAwait);
    try {
      return this.#compileSource(source, file, mayAwait);
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      return this.#compileSource(this.fromDialect(source, file), file, mayAwait);
    }
  }

  /** For a `.js` file that is not JavaScript. It may have JSX. @param {string} source @param {string} file */
  fromDialect(source, file) {
    try {
      return transformed(source, file, '.jsx');
    } catch (error) {
      const failure = /** @type {Error} */ (error);
      failure.stack = failure.stack?.replace(`${file}.jsx`, file);
      throw failure;
    }
  }

  /** @param {TestModule} module @param {string} file @returns {Function} */
  makeRequire(module, file) {
    const self = /** @type {any} */ (this);
    const resolve = (/** @type {string} */ request, /** @type {{paths?: string[]}} */ { paths } = {}) => {
      if (paths) return Module._resolveFilename(request, module, false, { paths });
      const id = self.resolve(request, file);
      return id.startsWith('node:') ? request : id;
    };
    resolve.paths = () => module.paths;
    module.require = (request) => self.require(request, file);
    return Object.assign(module.require, { resolve, cache: this.cache, extensions: {}, main: this.main });
  }

  /** The test file's. @type {TestModule | undefined} */
  main;

  /** Runs CommonJS at once, and returns the steps of an ES module. @param {TestModule} module @param {string} file @param {boolean} mayAwait */
  #start(module, file, mayAwait) {
    if (file.endsWith('.json')) return void (module.exports = this.realm[0].JSON.parse(this.read(file)));
    if (file.endsWith('.node')) return void Module._extensions['.node'](module, file);
    const key = `${mayAwait} ${file}`;
    const compiled = this.#compiled.get(key) ?? this.compile(file, mayAwait);
    this.#compiled.set(key, compiled);

    const self = /** @type {any} */ (this);
    const dynamic = async (/** @type {unknown} */ request) => self.import(`${request}`, file, true);
    require('../../../host/lazy.js').defineLazily(dynamic, {
      meta: () => ({
        url: toUrl(file),
        dirname: folderOf(file),
        filename: file,
        resolve: (/** @type {string} */ request) => self.resolve(request, file).replace(/^\/.*/s, toUrl),
        ...this.meta,
      }),
    });
    const exports = (module.exports = new this.realm[0].Object());
    const mocker = compiled.run.length > 5 ? self.mockerFor(file) : undefined;
    const scope = Object.create(null);
    const given = [exports, this.makeRequire(module, file), module, file, folderOf(file)];
    const body = compiled.run.call(exports, ...given, mocker, mocker, dynamic, scope);
    return compiled.imports && this.#steps(compiled, body, exports, scope);
  }

  /** @param {Compiled} compiled @param {Generator} body @param {any} exports @param {object} scope @returns {Steps} */
  *#steps({ imports = [], exports: names = [], members = [], fixed = [] }, body, exports, scope) {
    /** @type {any[]} */
    const namespaces = [];
    /** @param {number} index @param {string} name */
    const getter = (index, name) => () => {
      const namespace = namespaces[index];
      if (!namespace) throw new ReferenceError(`Cannot access '${imports[index].request}' before initialization`);
      return name === '*' ? namespace : namespace[name];
    };
    /** @param {number} index @returns {Steps} */
    function* load(index) {
      if (namespaces[index]) return;
      const namespace = (namespaces[index] = yield { request: imports[index].request });
      for (const name of imports[index].passesAll ? Object.keys(namespace) : [])
        if (name !== 'default' && !Object.hasOwn(exports, name)) defineExport(exports, name, getter(index, name));
    }

    Object.defineProperty(exports, '__esModule', { value: true, configurable: true });
    imports.forEach(({ bindings, passedOn }, index) => {
      for (const [local, name] of bindings) Object.defineProperty(scope, local, { get: getter(index, name) });
      for (const [exported, name] of passedOn) defineExport(exports, exported, getter(index, name));
    });
    for (const name of members) {
      exports[name] = undefined;
      Object.defineProperty(scope, name, {
        get: () => exports[name],
        set(value) {
          exports[name] = value;
        },
      });
    }
    const [getters, hoisted] = (yield { value: body.next() }).value;
    names.forEach((name, i) => defineExport(exports, name, getters[i]));
    for (const [index, { request }] of imports.entries()) if (request === this.ownPackage) yield* load(index);
    for (const call of hoisted) yield { value: call() };
    if (!this.likeTsc) for (const index of imports.keys()) yield* load(index);
    for (let index = 0; !(yield { value: body.next() }).done; index++) yield* load(index);
    // Sinon stubs only a plain property.
    for (const name of fixed)
      if (typeof exports[name] === 'function')
        Object.defineProperty(exports, name, { value: exports[name], writable: true });
  }

  /** @param {string} file @param {string} from @returns {TestModule} */
  #add(file, from) {
    const module = place(new Module(file), file);
    module.parent = this.cache[from] ?? null;
    if (file === from) this.main ??= module;
    return (this.cache[file] = module);
  }

  /** @param {TestModule} module @param {string} file */
  evaluateNow(module, file) {
    const self = /** @type {any} */ (this);
    const isCallable =
      this.likeTsc && !require('../../../modules/typescript/config.js').configFor(file).options.esModuleInterop;
    const steps = this.#start(module, file, false);
    for (let step = steps?.next(); step && !step.done;) {
      const { value } = step;
      step = steps?.next('request' in value ? namespaceOf(self.require(value.request, file), isCallable) : value.value);
    }
  }

  /** The exports of the module itself, never of its mock. @param {string} id @param {string} from @returns {any} */
  load(id, from) {
    if (id.startsWith('node:')) return loadBuiltin(id.slice('node:'.length));
    const { cache } = this;
    if (cache[id]) return cache[id].exports;
    const module = this.#add(id, from);
    try {
      this.evaluateNow(module, id);
      module.loaded = true;
    } finally {
      if (!module.loaded) delete cache[id];
    }
    return module.exports;
  }

  /** Whether one module's loading waits, at any remove, for another's. @param {string} id @param {string} other */
  waitsFor(id, other) {
    const seen = new Set([id]);
    for (const each of seen) seen.add(this.cache[each]?.waitsFor ?? id);
    return seen.has(other);
  }

  /** As `load`, where a module may await. Gives its namespace. @param {string} id @param {string} from @returns {Promise<any>} */
  async loadAsync(id, from) {
    if (id.startsWith('node:')) return namespaceOf(this.load(id, from));
    const known = this.cache[id];
    const module = known ?? this.#add(id, from);
    const importer = this.cache[from];
    if (known && (known.loaded || this.waitsFor(id, from))) return namespaceOf(known.exports);
    if (importer && importer !== module) importer.waitsFor = id;
    try {
      await (known ? module.evaluation : (module.evaluation = this.#evaluate(module, id)));
    } finally {
      if (importer) importer.waitsFor = undefined;
    }
    return namespaceOf(module.exports);
  }

  /** @param {TestModule} module @param {string} file */
  async #evaluate(module, file) {
    const { cache } = this;
    try {
      // A long chain of imports must not fill the stack.
      await undefined;
      const steps = this.#start(module, file, true);
      for (let step = steps?.next(); step && !step.done;) {
        const { value } = step;
        const self = /** @type {any} */ (this);
        step = steps?.next(await ('request' in value ? self.import(value.request, file, false) : value.value));
      }
      module.loaded = true;
    } finally {
      if (!module.loaded) delete cache[file];
    }
  }
}

module.exports = { Loader, isInstalled };
