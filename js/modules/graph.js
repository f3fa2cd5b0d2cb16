// ES modules for Node and for pages. Each platform supplies a `Resolver`, and this keeps the graph:
//
//   const graph = new ModuleGraph({ resolve, load, meta, importJobs });
//   await graph.evaluate(graph.compile(url, source)); // or graph.load(url)
//
// A graph serves import() from then on. To make it only on first use, call
// `require('native:modules').onImport(() => graph())` at start-up.
const host = require('native:host');
const engine = require('native:modules');

/**
 * @typedef {{names: string[], fill(set: (name: string, value: unknown) => void): void}} Declared
 *   A module with no source, such as JSON. `fill` is called at its turn in the evaluation.
 * @typedef {string | undefined} ImportType The `type` attribute.
 *
 * @typedef {object} Resolver
 * @property {(specifier: string, referrer: string, names?: () => string[]) => string} resolve
 *   The URL that an import means. `referrer` is the importing module's URL or script's file name,
 *   and `names` gives those that a static import wants.
 * @property {(url: string, type: ImportType) => string | Declared} load Called once for a URL.
 * @property {(meta: Record<string, unknown>, url: string) => void} meta Fills in `import.meta`.
 * @property {(url: string, type: ImportType, referrer?: string) => void} [check] May refuse an import, before `load`.
 * @property {(url: string) => unknown} [prepare] Awaited by import() before `load`, to fetch sources.
 * @property {{before: number, afterNew: number, afterKnown: number}} importJobs
 *   The promise jobs that import() lets pass before it starts, and once the module has run.
 */

const [MISLINKED, LINKED, EVALUATING, EVALUATED] = [1, 2, 3, 4];
const FULFILLED = 1;
const TYPESCRIPT = /^file:[^?#]*\.(?:m?ts|tsx)(?:$|[?#])/i;
const LINK_ERROR = /^The requested module '(.*)' .* '(.*)'$/;

class ModuleRecord {
  /** In the order of its requests. @type {ModuleRecord[]} */
  imports = [];
  /** Why it can never be evaluated. @type {{error: unknown} | undefined} */
  failure;
  /** Whether `imports` is complete. */
  isLoaded = false;

  /** @param {string} url @param {string | Declared} body */
  constructor(url, body) {
    this.url = url;
    this.body = body;
    /** @type {ModuleHandle} */
    this.handle =
      typeof body === 'string'
        ? engine.compile(body, url)
        : engine.declare(url, body.names, () => body.fill((name, value) => engine.setExport(this.handle, name, value)));
  }

  get isEvaluating() {
    return engine.state(this.handle) === EVALUATING;
  }

  /** Whether it has a top-level `await`. */
  get awaits() {
    return engine.awaits(this.handle);
  }
}

/**
 * `root` and the modules that it needs, leaving out those that have come as far as `state`.
 * @param {ModuleRecord} root
 * @param {number} state
 */
function reach(root, state) {
  const records = new Set(engine.state(root.handle) < state ? [root] : []);
  for (const { imports } of records) {
    for (const record of imports) if (engine.state(record.handle) < state) records.add(record);
  }
  return [...records];
}

/**
 * Points an error from linking at the import that caused it.
 * @param {any} error
 * @param {ModuleRecord} importer
 */
function locateLinkError(error, { url, body }) {
  const [, specifier, name] = LINK_ERROR.exec(error?.message) ?? [];
  if (specifier === undefined) return;
  const [line, column] = require('./imports.js').locateImport(/** @type {string} */ (body), specifier, name);
  error.stack = `${error}\n    at ${url}:${require('native:source_maps').original(url, line, column).join(':')}`;
}

class ModuleGraph {
  /** Scripts that serve their own import(), by their names. @type {Map<string, (specifier: string, type: ImportType) => Promise<object>>} */
  importers = new Map();
  #resolver;
  /** One that does not compile has only its failure. @type {Map<string, ModuleRecord | {failure: {error: unknown}}>} */
  #byUrl = new Map();

  /** @param {Resolver} resolver */
  constructor(resolver) {
    this.#resolver = resolver;
    engine.onImport(() => this);
  }

  /** @param {string} url */
  has(url) {
    return this.#byUrl.has(url);
  }

  /** @param {string} url @param {ImportType} type @param {string} [referrer] */
  #find(url, type, referrer) {
    this.#resolver.check?.(url, type, referrer);
    const known = this.#byUrl.get(url);
    if (known?.failure) throw known.failure.error;
    return /** @type {ModuleRecord | undefined} */ (known);
  }

  /** @param {string} url @param {string | Declared} body */
  #add(url, body) {
    const isFirst = !this.#byUrl.has(url);
    try {
      const record = new ModuleRecord(url, body);
      if (TYPESCRIPT.test(url)) engine.passTypes(record.handle);
      const meta = engine.meta(record.handle);
      if (meta) this.#resolver.meta(meta, url);
      if (isFirst) this.#byUrl.set(url, record);
      return record;
    } catch (error) {
      if (isFirst) this.#byUrl.set(url, { failure: { error } });
      throw error;
    }
  }

  /**
   * The module at `url` with all that it imports, compiled but not evaluated.
   * @param {string} url
   * @param {ImportType} [type]
   * @param {string} [referrer]
   */
  load(url, type, referrer) {
    return this.#find(url, type, referrer) ?? this.compile(url, this.#resolver.load(url, type));
  }

  /**
   * A new module from text at hand. Several may share a URL, as a page's inline scripts do.
   * @param {string} url
   * @param {string | Declared} body
   */
  compile(url, body) {
    const root = this.#add(url, body);
    // Depth first, on a stack of our own, because a chain of imports can be long.
    const path = [{ record: root, requests: engine.requests(root.handle) }];
    try {
      while (path.length) {
        const { record, requests } = path[path.length - 1];
        const index = record.imports.length;
        if (index === requests.length) {
          record.isLoaded = true;
          path.pop();
          continue;
        }
        const [specifier, type] = requests[index];
        const target = this.#resolver.resolve(specifier, record.url, () => engine.importedNames(record.handle, index));
        const known = this.#find(target, type, record.url);
        const imported = known ?? this.#add(target, this.#resolver.load(target, type));
        engine.satisfy(record.handle, index, imported.handle);
        record.imports.push(imported);
        if (!known) path.push({ record: imported, requests: engine.requests(imported.handle) });
      }
    } catch (error) {
      for (const { record } of path) record.failure = { error };
      throw error;
    }
    return root;
  }

  /**
   * The modules that evaluating `record` would run, and any among its imports that are running.
   * A caller that may be inside a module must not evaluate one that leads to those.
   * @param {ModuleRecord} record
   */
  unevaluated(record) {
    return reach(record, EVALUATED);
  }

  /**
   * Runs the module and its imports, at once as far as no `await` holds them.
   * Throws if they cannot be linked. The promise is never reported as an unhandled rejection.
   * @param {ModuleRecord} record
   */
  evaluate(record) {
    const unlinked = reach(record, LINKED);
    for (const { failure } of unlinked) if (failure) throw failure.error;
    const loading = unlinked.find(({ isLoaded }) => !isLoaded);
    if (loading) throw new Error(`Cannot evaluate ${loading.url} while its imports are being loaded`);
    try {
      const promise = engine.evaluate(record.handle);
      if (host.promiseState(promise) !== FULFILLED) promise.catch(() => {});
      return promise;
    } catch (error) {
      const importer = unlinked.find(({ handle }) => engine.state(handle) === MISLINKED);
      if (importer) {
        record.failure = importer.failure = { error };
        locateLinkError(error, importer);
      }
      throw error;
    }
  }

  /** @param {ModuleRecord} record One that `evaluate` has linked. */
  namespace(record) {
    return engine.namespace(record.handle);
  }

  /** @type {ModuleImporter['import']} */
  async import(specifier, referrer, type, resolve, reject) {
    const { before, afterNew, afterKnown } = this.#resolver.importJobs;
    try {
      const own = this.importers.get(referrer);
      if (own) return resolve(await own(specifier, type));
      for (let i = 0; i < before; i++) await undefined;
      const url = this.#resolver.resolve(specifier, referrer);
      await this.#resolver.prepare?.(url);
      const after = this.has(url) ? afterKnown : afterNew;
      const record = this.load(url, type, referrer);
      await this.evaluate(record);
      for (let i = 0; i < after; i++) await undefined;
      resolve(this.namespace(record));
    } catch (error) {
      reject(error);
    }
  }
}

module.exports = { ModuleGraph, ModuleRecord };
