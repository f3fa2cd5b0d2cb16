// Vitest's rules for modules. The project's own files go through the loader, and installed packages load as in Node.
const host = require('native:host');
const { folderOf, formatOf, isTyped } = require('../../modules/packages.js');
const { within } = require('../../modules/urls.js');
const { hoistForVitest } = require('../loader/hoist.js');
const { Loader, isInstalled } = require('../loader/loader.js');
const { namespaceOf } = require('../loader/namespace.js');
const { PATH, resolve } = require('../loader/resolve.js');
const { importTool, isFile, listOf, loadTool, refuse } = require('../project.js');

const EXTENSIONS = ['.mjs', '.js', '.mts', '.ts', '.jsx', '.tsx', '.json'];
const STYLE = /\.(?:css|less|sass|scss|styl|stylus|pcss|postcss)$/;
const ASSET = /\.(?:png|jpe?g|gif|svg|ico|webp|avif|mp[34]|webm|ogg|wav|woff2?|eot|ttf|otf|pdf|txt)$/;
const IMPORTS_VITEST = /\b(?:from|import)\s*['"]vitest['"]/;

/**
 * @typedef {object} Mock
 * @property {string} request
 * @property {string} from
 * @property {Function | {spy?: boolean}} [how] Its factory, or its options.
 * @property {Promise<any>} [made]
 * @property {boolean} [isMade]
 */

/** @param {any} aliases @returns {{find: string | RegExp, replacement: string}[]} */
const aliasList = (aliases = {}) =>
  Array.isArray(aliases) ? aliases : Object.entries(aliases).map(([find, replacement]) => ({ find, replacement }));

/** What a factory returned, where a missing export is an error. @param {any} exports @param {string} request */
function checked(exports, request) {
  if (typeof exports !== 'object' || exports === null || Array.isArray(exports))
    throw new TypeError(`[vitest] vi.mock("${request}", factory) is not returning an object`);
  return new Proxy(exports, {
    get(_, key) {
      if (key in exports || typeof key === 'symbol' || key === 'then' || key === '__esModule') return exports[key];
      throw new Error(`[vitest] No "${key}" export is defined on the "${request}" mock`);
    },
  });
}

class VitestLoader extends Loader {
  /** @type {Map<string, Mock>} */
  mocks = new Map();
  /** The `import()` calls under way. @type {Set<unknown>} */
  pending = new Set();
  /** Gives a file its `vi`. @type {(file: string) => any} */
  mockerFor = () => {};
  /** What `vitest` has besides. */
  api = {};
  /** @type {(exports: object, spy?: boolean) => object} */
  automock = (exports) => exports;
  /** @type {Map<string, Promise<any> | undefined>} */
  #external = new Map();

  /** @param {any} config */
  constructor(config) {
    super({ name: 'vi', hoist: hoistForVitest }, 'vitest');
    const { extensions = EXTENSIONS, conditions = [], alias } = config.resolve ?? {};
    this.root = config.root;
    this.aliases = [...aliasList(config.test.alias), ...aliasList(alias)];
    this.rules = { extensions, conditions: ['node', 'import', 'default', 'development', ...conditions] };
    this.inline = [config.test.server?.deps?.inline, config.test.deps?.inline, config.ssr?.noExternal].flatMap(listOf);
  }

  /** @param {string} request @param {string} from */
  resolve(request, from) {
    const alias = this.aliases.find(({ find }) =>
      typeof find === 'string' ? `${request}/`.startsWith(find.endsWith('/') ? find : `${find}/`) : find.test(request),
    );
    const target = alias ? request.replace(alias.find, alias.replacement) : request;
    try {
      return resolve(target, from, this.rules);
    } catch (error) {
      // Vite also takes a path from the project's root.
      try {
        return resolve(within(this.root, `./${target}`), from, this.rules);
      } catch {
        throw error;
      }
    }
  }

  /** What a mock is filed under. The module need not exist. @param {string} request @param {string} from */
  idOf(request, from) {
    try {
      return this.resolve(request, from);
    } catch {
      return PATH.test(request) ? within(folderOf(from), request) : request;
    }
  }

  /** Node's own, which no mock reaches. @param {string} request @param {string} from */
  require(request, from) {
    const { Module, place } = require('../../modules/commonjs.js');
    return place(new Module(from), from).require(request);
  }

  /** @param {string} file */
  read(file) {
    if (ASSET.test(file)) return `export default ${JSON.stringify(file.replace(this.root, ''))}`;
    if (/\.module\.\w+$/.test(file) && STYLE.test(file))
      return 'export default new Proxy({}, { get: (_, name) => (typeof name === "string" ? `_${name}_` : undefined) })';
    if (STYLE.test(file)) return 'export default ""';
    if (/\.(?:vue|svelte|astro|mdx)$/.test(file)) throw refuse(`${file} needs a Vite plugin, and phased runs none`);
    return super.read(file);
  }

  /** Loads an installed package as Node does, unless it needs what only the loader has. @param {string} file */
  #loadExternal(file) {
    const isNamed = (/** @type {any} */ each) =>
      each === true || (typeof each === 'string' ? file.includes(`/node_modules/${each}`) : each.test(file));
    if (!/\.[cm]?js$/.test(file) || isTyped(file) || this.inline.some(isNamed)) return undefined;
    if (formatOf(file) !== 'commonjs' && IMPORTS_VITEST.test(host.readText(file))) return undefined;
    return formatOf(file) === 'module' ? importTool(file) : Promise.resolve(namespaceOf(loadTool(file)));
  }

  /** The module itself, never its mock. @param {string} id @param {string} from */
  actual(id, from) {
    if (isInstalled(id) && !this.#external.has(id)) this.#external.set(id, this.#loadExternal(id));
    return this.#external.get(id) ?? this.loadAsync(id, from);
  }

  /** @param {Mock} mock @param {string} id @param {string} importer */
  async make({ request, from, how }, id, importer) {
    const original = () => this.actual(this.resolve(request, from), importer);
    if (typeof how === 'function') return checked(await how(original), request);
    const isPackage = id[0] !== '/' || isInstalled(id);
    const stem = isPackage
      ? `${this.root}/__mocks__/${request.replace(/^node:/, '')}`
      : `${folderOf(id)}/__mocks__${id.slice(id.lastIndexOf('/'))}`;
    const manual = how?.spy
      ? undefined
      : ['', ...EXTENSIONS, '.cjs', '/index.js', '/index.ts'].map((end) => stem + end).find(isFile);
    if (manual) return this.loadAsync(manual, importer);
    const exports = Object.defineProperty({ ...(await original()) }, Symbol.toStringTag, { value: 'Module' });
    return this.automock(exports, how?.spy);
  }

  /** @param {string} request @param {string} from @param {boolean} isDynamic */
  #import(request, from, isDynamic) {
    if (request === this.ownPackage) return { ...this.api, vi: this.mockerFor(from), vitest: this.mockerFor(from) };
    const [, path, query] = /^(.+)\?(raw|url|inline)$/.exec(request) ?? [];
    if (query) {
      const file = this.resolve(path, from);
      return { default: query === 'url' ? file.replace(this.root, '') : host.readText(file) };
    }
    if (request.startsWith('data:')) return importTool(request);
    const id = this.idOf(request, from);
    const mock = this.mocks.get(id);
    // While a mock is being made, whatever it is made from gets the original.
    const isItsSource =
      from.includes('/__mocks__/') ||
      this.waitsFor(id, from) ||
      (isDynamic && from === mock?.from && !this.cache[from]?.loaded);
    if (!mock || (mock.made && !mock.isMade && isItsSource)) return this.actual(this.resolve(request, from), from);
    return (mock.made ??= Promise.resolve()
      .then(() => this.make(mock, id, from))
      .finally(() => (mock.isMade = true)));
  }

  /** @param {string} request @param {string} from @param {boolean} isDynamic */
  async import(request, from, isDynamic) {
    const namespace = this.#import(request, from, isDynamic);
    this.pending.add(namespace);
    try {
      return await namespace;
    } finally {
      this.pending.delete(namespace);
    }
  }
}

module.exports = { VitestLoader };
