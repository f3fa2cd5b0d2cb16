// ES modules for both sides. A side supplies a `Resolver`, and this keeps the graph:
//
//   const graph = new ModuleGraph({ resolve, load, meta });
//   await graph.evaluate(graph.compile(url, source)); // or graph.load(url)
//
// A graph serves import() from then on. To make it only on first use, call
// `require('native:modules').onImport(() => graph().hooks)` at start-up.
const host = require('native:host');
const engine = require('native:modules');

/**
 * @typedef {{names: string[], fill(set: (name: string, value: unknown) => void): void}} Declared
 *   A module with no source, such as JSON. `fill` is called at its turn in the evaluation.
 * @typedef {string | null | undefined} ImportType The `type` attribute; null if the engine cannot tell.
 *
 * @typedef {object} Resolver
 * @property {(specifier: string, referrer: string, source?: string) => string} resolve
 *   The URL that an import means. `referrer` is the importing module's URL or script's file name,
 *   and `source` is given for a static import.
 * @property {(url: string, type: ImportType, referrer?: string) => string | Declared} load Called once for a URL.
 * @property {(meta: Record<string, unknown>, url: string) => void} meta Fills in `import.meta`.
 * @property {(url: string, type: ImportType) => void} [check] May refuse an import, before `load`.
 * @property {(url: string) => unknown} [prepare] Awaited by import() before `load`, to fetch sources.
 */

class ModuleRecord {
  /** Absent while it is being compiled. @type {ModuleHandle | undefined} */
  handle;
  /** By specifier. @type {Map<string, ModuleRecord>} */
  imports = new Map();
  /** Why it can never be evaluated. @type {{error: unknown} | undefined} */
  failure;
  linked = false;
  /** @type {Promise<void> | undefined} */
  evaluation;

  /** @param {string} url @param {string | Declared} body */
  constructor(url, body) {
    this.url = url;
    this.body = body;
  }
}

/**
 * The modules that `root` needs and that pass `wanted`, each after its own imports.
 * @param {ModuleRecord} root
 * @param {(record: ModuleRecord) => boolean} wanted
 */
function reach(root, wanted) {
  /** @type {ModuleRecord[]} */
  const order = [];
  const seen = new Set();
  /** @param {ModuleRecord} record */
  const visit = (record) => {
    if (seen.has(record) || !wanted(record)) return;
    seen.add(record);
    record.imports.forEach(visit);
    order.push(record);
  };
  visit(root);
  return order;
}

const DYNAMIC = 'phased:import()';

class ModuleGraph {
  #resolver;
  /** @type {Map<string, ModuleRecord>} */
  #byUrl = new Map();
  /** By their names in the engine. @type {Map<string, ModuleRecord>} */
  #declared = new Map();
  /** @type {ModuleRecord | undefined} */
  #compiling;
  #specifier = '';
  /** Declared modules inside their `fill`. @type {Set<ModuleRecord>} */
  #filling = new Set();
  #evaluations = 0;
  /** Calls of import() that have not reached the gate yet. @type {[string, string, ImportType][]} */
  #requests = [];
  #referrer = '';
  /** @type {ModuleRecord | undefined} */
  #gate;

  /** @type {ModuleHooks} */
  hooks = {
    resolve: (specifier, referrer) => {
      const importer = this.#compiling;
      this.#specifier = specifier;
      this.#referrer = referrer;
      if (!importer) return DYNAMIC;
      const url = this.#resolver.resolve(specifier, referrer, /** @type {string} */ (importer.body));
      const known = this.#byUrl.get(url);
      if (known?.failure) throw known.failure.error;
      if (known) importer.imports.set(specifier, known);
      return url;
    },
    load: (url, type) => {
      const importer = this.#compiling;
      const specifier = this.#specifier;
      if (!importer) this.#requests.push([specifier, this.#referrer, type]);
      const record = importer ? this.load(url, type, importer.url) : (this.#gate ??= this.#newGate());
      importer?.imports.set(specifier, record);
      return /** @type {ModuleHandle} */ (record.handle);
    },
    fill: (name) => {
      const record = /** @type {ModuleRecord} */ (this.#declared.get(name));
      const handle = /** @type {ModuleHandle} */ (record.handle);
      this.#filling.add(record);
      try {
        /** @type {Declared} */ (record.body).fill((key, value) => engine.setExport(handle, key, value));
      } finally {
        this.#filling.delete(record);
      }
    },
  };

  /** @param {Resolver} resolver */
  constructor(resolver) {
    this.#resolver = resolver;
    engine.onImport(() => this.hooks);
  }

  /**
   * The engine's import() cannot wait, and evaluates what it is given unchecked. So it always gets
   * this module, whose `then` its promise calls, in the order of the requests.
   */
  #newGate() {
    /** @param {(namespace: object) => void} resolve @param {(error: unknown) => void} reject */
    const then = async (resolve, reject) => {
      const [specifier, referrer, type] = /** @type {[string, string, ImportType]} */ (this.#requests.shift());
      try {
        const url = this.#resolver.resolve(specifier, referrer);
        await this.#resolver.prepare?.(url);
        const record = this.load(url, type, referrer);
        await this.evaluate(record);
        resolve(this.namespace(record));
      } catch (error) {
        reject(error);
      }
    };
    return this.#build(new ModuleRecord(DYNAMIC, { names: ['then'], fill: (set) => set('then', then) }));
  }

  /** @param {ModuleRecord} record */
  #build(record) {
    const { url, body } = record;
    const outer = this.#compiling;
    try {
      if (typeof body === 'string') {
        this.#compiling = record;
        record.handle = engine.compile(body, url);
        if (body.includes('meta')) this.#resolver.meta(engine.meta(record.handle), url);
      } else {
        // Not its URL, so that the engine asks again at each import and its attributes can be checked.
        const name = `phased:declared/${this.#declared.size}`;
        this.#declared.set(name, record);
        record.handle = engine.declare(name, body.names);
      }
    } catch (error) {
      record.failure = { error };
      throw error;
    } finally {
      this.#compiling = outer;
    }
    return record;
  }

  /** @param {string} url */
  has(url) {
    return this.#byUrl.has(url);
  }

  /**
   * The module at `url` with all that it imports, compiled but not evaluated.
   * @param {string} url
   * @param {ImportType} [type]
   * @param {string} [referrer]
   */
  load(url, type, referrer) {
    this.#resolver.check?.(url, type);
    const known = this.#byUrl.get(url);
    if (known?.failure) throw known.failure.error;
    return known ?? this.compile(url, this.#resolver.load(url, type, referrer));
  }

  /**
   * A new module from text at hand. Several may share a URL, as a page's inline scripts do.
   * @param {string} url
   * @param {string | Declared} body
   */
  compile(url, body) {
    const record = new ModuleRecord(url, body);
    if (!this.#byUrl.has(url)) this.#byUrl.set(url, record);
    return this.#build(record);
  }

  /**
   * Words the engine's complaint of a missing export as V8 does, and blames the importer for good.
   * @param {any} error
   * @param {ModuleRecord[]} unlinked
   */
  #explain(error, unlinked) {
    const [, name, exporterName] = /^Could not find export '(.*)' in module '(.*)'$/.exec(error?.message) ?? [];
    const exporter = this.#declared.get(exporterName) ?? this.#byUrl.get(exporterName);
    for (const record of unlinked) {
      const { body } = record;
      const specifier = [...record.imports].find(([, imported]) => imported === exporter)?.[0];
      if (specifier === undefined || typeof body !== 'string') continue;
      const clause = require('./clauses.js')
        .clausesFor(body, specifier)
        .find(({ names }) => names.includes(name));
      if (!clause) continue;
      const explained = new SyntaxError(
        `The requested module '${specifier}' does not provide an export named '${name}'`,
      );
      const lines = body.slice(0, clause.offset).split('\n');
      explained.stack = `${explained}\n    at ${record.url}:${lines.length}:${lines[lines.length - 1].length + 1}`;
      record.failure = { error: explained };
      return explained;
    }
    return error;
  }

  /**
   * Whether evaluating `record` now would come back to a module whose code is on the stack.
   * The engine aborts on that. Only a caller that may be inside a module need ask.
   * @param {ModuleRecord} record
   */
  wouldReenter(record) {
    if (!this.#evaluations) return false;
    const sites = require('native:stack').callSites();
    const bodies = sites.filter((_, i) => sites[i + 1]?.getFunctionName() === 'evaluate' && !sites[i + 1].getFileName());
    const running = new Set(bodies.map((site) => site.getFileName()));
    return reach(record, () => true).some((needed) => running.has(needed.url) || this.#filling.has(needed));
  }

  /**
   * Runs the module and its imports, at once as far as no `await` holds them.
   * Throws if they cannot be linked. The promise is never reported as an unhandled rejection.
   * @param {ModuleRecord} record
   */
  evaluate(record) {
    if (record.evaluation) return record.evaluation;
    const unlinked = reach(record, ({ linked }) => !linked);
    for (const { failure } of unlinked) if (failure) throw failure.error;
    let promise;
    this.#evaluations++;
    try {
      promise = engine.evaluate(/** @type {ModuleHandle} */ (record.handle));
    } catch (error) {
      record.failure = { error: this.#explain(error, unlinked) };
      throw record.failure.error;
    } finally {
      this.#evaluations--;
    }
    for (const needed of unlinked) needed.linked = true;
    // The engine runs a module's body as an async function, and leaves that promise unhandled too.
    if (host.promiseState(promise) !== 1) promise.catch((error) => require('../rejections.js').excuse(error));
    return (record.evaluation = promise);
  }

  /** @param {ModuleRecord} record One that `evaluate` has linked. */
  namespace(record) {
    return engine.namespace(/** @type {ModuleHandle} */ (record.handle));
  }
}

module.exports = { ModuleGraph, ModuleRecord, reach };
