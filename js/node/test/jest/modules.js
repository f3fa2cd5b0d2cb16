// Jest's rules for modules: where a request leads, and whether it gets the module or a mock.
const { builtinName } = require('../../modules/builtins.js');
const { folderOf } = require('../../modules/packages.js');
const { within } = require('../../modules/urls.js');
const { NO_MOCKER, hoistForJest } = require('../loader/hoist.js');
const { Loader, isInstalled } = require('../loader/loader.js');
const { namespaceOf } = require('../loader/namespace.js');
const { PATH, resolve } = require('../loader/resolve.js');
const { defaultOf, findPackage, isFile, listOf, loadTool } = require('../project.js');

const EXTENSIONS = ['js', 'mjs', 'cjs', 'jsx', 'ts', 'mts', 'cts', 'tsx', 'json', 'node'];
/** Those that only compile TypeScript, JSX and imports, which phased does itself. */
const COMPILER =
  /(?:^|\/)(?:babel-jest|ts-jest|@swc\/jest|@swc-node\/jest|esbuild-jest|jest-esbuild|@sucrase\/jest-plugin)(?:\/|$)/;

/** Loads Jest's own `expect` into a realm, where no mock reaches it. */
class ToolLoader extends Loader {
  /** @param {import('../../vm/contexts.js').Realm} realm */
  constructor(realm) {
    super(NO_MOCKER, '', realm);
  }

  /** @param {string} request @param {string} from */
  resolve(request, from) {
    return resolve(request, from, { extensions: ['.js', '.json'], conditions: ['node', 'require', 'default'] });
  }

  /** These know no realm, and are slow to load again. @param {string} request @param {string} from */
  require(request, from) {
    const id = this.resolve(request, from);
    return /^(?:chalk|graceful-fs|micromatch|picomatch|@babel\/.*)$/.test(request) ? loadTool(id) : this.load(id, from);
  }
}

class JestLoader extends Loader {
  /** Whether a module is mocked, where a test has said. @type {Map<string, boolean>} */
  wanted = new Map();
  /** @type {Map<string, () => unknown>} */
  factories = new Map();
  /** @type {Map<string, any>} */
  mocks = new Map();
  /** @type {((path: string, mock: unknown) => unknown)[]} */
  onGenerate = [];
  /** Those that `import()` must await. @type {Set<string>} */
  asyncFactories = new Set();
  /** Gives a file its `jest`. @type {(file: string) => any} */
  mockerFor = () => {};
  /** What `@jest/globals` has besides. */
  globals = {};
  /** @type {Map<string, string>} */
  #resolved = new Map();
  /** @type {boolean | undefined} */
  #hasRootMocks;

  /** @param {any} config @param {any} environment @param {import('../../vm/contexts.js').Realm} realm @param {boolean} isEsm */
  constructor(config, environment, realm, isEsm) {
    super({ name: 'jest', hoist: hoistForJest }, '@jest/globals', realm);
    const { rootDir, moduleFileExtensions = EXTENSIONS } = config;
    this.config = config;
    this.isEsm = isEsm;
    this.moduleMocker = environment.moduleMocker;
    this.automock = Boolean(config.automock);
    this.mappers = Object.entries(config.moduleNameMapper ?? {}).map(([key, targets]) => ({
      pattern: new RegExp(key),
      targets,
    }));
    this.transforms = Object.entries(config.transform ?? {}).map(([key, value]) => {
      const [name, options = {}] = listOf(value);
      return { pattern: new RegExp(key), name, options };
    });
    this.likeTsc = !isEsm && this.transforms.some(({ name }) => name.includes('ts-jest'));
    this.roots = listOf(config.roots ?? rootDir).map((root) => within(rootDir, root));
    this.rules = {
      extensions: moduleFileExtensions.map((/** @type {string} */ name) => `.${name}`),
      conditions: [isEsm ? 'import' : 'require', 'default', ...(environment.exportConditions?.() ?? ['node'])],
      folders: [...listOf(config.modulePaths), ...listOf(config.moduleDirectories)].map((path) =>
        within(rootDir, path),
      ),
    };
  }

  /** @param {string} request @param {string} from */
  #find(request, from) {
    const mapper = this.mappers.find(({ pattern }) => pattern.test(request));
    if (!mapper) return resolve(request, from, this.rules);
    const groups = mapper.pattern.exec(request) ?? [];
    const targets = listOf(mapper.targets).map((target) =>
      target.replace(/\$(\d+)/g, (/** @type {string} */ _, /** @type {number} */ n) => groups[n] ?? ''),
    );
    return resolve(targets.find((target) => this.#tryResolve(target, from)) ?? targets[0], from, this.rules);
  }

  /** @param {string} request @param {string} from */
  #tryResolve(request, from) {
    try {
      return resolve(request, from, this.rules);
    } catch {
      return undefined;
    }
  }

  /** @param {string} request @param {string} from */
  resolve(request, from) {
    const key = `${folderOf(from)}\0${request}`;
    const id = this.#resolved.get(key) ?? this.#find(request, from);
    this.#resolved.set(key, id);
    return id;
  }

  /** What a mock is filed under. The module need not exist if it is `virtual`, or has a file in `__mocks__`. @param {string} request @param {string} from */
  idOf(request, from, virtual = false) {
    try {
      return this.resolve(request, from);
    } catch (error) {
      const id = PATH.test(request) ? within(folderOf(from), request) : request;
      if (virtual || this.factories.has(id) || this.#rootMock(request)) return id;
      throw error;
    }
  }

  /** A package's file in a `__mocks__` beside node_modules. @param {string} request */
  #rootMock(request) {
    if (PATH.test(request)) return undefined;
    const stems = this.roots.map((root) => `${root}/__mocks__/${request.replace(/^node:/, '')}`);
    this.#hasRootMocks ??= this.roots.some((root) => require('native:module_files').kind(`${root}/__mocks__`));
    return this.#hasRootMocks ? stems.map((stem) => this.#tryResolve(stem, stem)).find(Boolean) : undefined;
  }

  /** @param {string} request @param {string} id */
  #manualMock(request, id) {
    const beside = `${folderOf(id)}/__mocks__${id.slice(id.lastIndexOf('/'))}`;
    if (id[0] !== '/') return this.#rootMock(request);
    return this.#rootMock(request) ?? (isFile(beside) ? beside : this.#tryResolve(beside.replace(/\.\w+$/, ''), id));
  }

  /** @param {string} request @param {string} id @param {string} from */
  #isMocked(request, id, from) {
    const wanted = this.wanted.get(id);
    if (wanted !== undefined || builtinName(request)) return wanted;
    const manual = this.#rootMock(request);
    if (manual) return manual !== from && (isInstalled(id) || id === request);
    const isExempt = listOf(this.config.unmockedModulePathPatterns).some((pattern) => new RegExp(pattern).test(id));
    return this.automock && !isExempt && !isInstalled(from);
  }

  /** Empties the cache of modules, and returns what puts the old one back. Mocks that have been made stay. */
  isolate() {
    const { cache, mocks } = this;
    this.cache = Object.create(null);
    this.mocks = new Map(mocks);
    return () => void Object.assign(this, { cache, mocks });
  }

  reset() {
    this.cache = Object.create(null);
    this.mocks = new Map();
  }

  /** A mock in the shape of the module. @param {string} request @param {string} from */
  generate(request, from) {
    const modulePath = this.resolve(request, from);
    const restore = this.isolate();
    let metadata;
    try {
      // A module that leads back to this one finds it empty.
      this.mocks = new Map([[modulePath, {}]]);
      metadata = this.moduleMocker.getMetadata(this.load(modulePath, from));
    } finally {
      restore();
    }
    if (!metadata) throw new Error(`Cannot make a mock of ${modulePath}`);
    let moduleMock = this.moduleMocker.generateFromMetadata(metadata);
    for (const change of this.onGenerate) moduleMock = change(modulePath, moduleMock);
    return moduleMock;
  }

  /** @param {string} request @param {string} from */
  requireMock(request, from) {
    const id = this.idOf(request, from);
    const { mocks } = this;
    if (mocks.has(id)) return mocks.get(id);
    const factory = this.factories.get(id);
    const manual = factory ? undefined : this.#manualMock(request, id);
    if (manual === from) return this.load(id, from);
    mocks.set(id, factory ? factory() : manual ? this.load(manual, from) : this.generate(request, from));
    return mocks.get(id);
  }

  /** @param {string} request @param {string} from */
  require(request, from) {
    if (request === this.ownPackage) return { ...this.globals, jest: this.mockerFor(from) };
    const id = this.idOf(request, from);
    return this.#isMocked(request, id, from) ? this.requireMock(request, from) : this.load(id, from);
  }

  /** @param {string} request @param {string} from */
  async import(request, from) {
    if (!this.isEsm || request === this.ownPackage) return namespaceOf(this.require(request, await from));
    const id = this.idOf(request, from);
    if (!this.#isMocked(request, id, from)) return this.loadAsync(id, from);
    const mock = this.requireMock(request, from);
    return this.asyncFactories.has(id) ? mock : namespaceOf(mock);
  }

  /** @param {string} name @param {object} options @param {string} source @param {string} file */
  #transform(name, options, source, file) {
    const { config } = this;
    const path = findPackage(name, `${config.rootDir}/_`) ?? config.find(name);
    const made = defaultOf(loadTool(path));
    const transformer = made.createTransformer?.(options) ?? made;
    const settings = { config: { cwd: config.rootDir, ...config }, transformerConfig: options, cacheFS: new Map() };
    const result = transformer.process(source, file, { ...settings, instrument: false, configString: '' });
    return result.code ?? result;
  }

  /** Any transformer but a compiler is run, as for images and styles. @param {string} file */
  read(file) {
    const source = super.read(file);
    const found = this.transforms.find(({ pattern }) => pattern.test(file));
    if (!found || COMPILER.test(found.name) || file.endsWith('.json')) return source;
    const { transformIgnorePatterns: ignored = ['/node_modules/'] } = this.config;
    const isIgnored = ignored.some((/** @type {string} */ pattern) => new RegExp(pattern).test(file));
    return isIgnored ? source : this.#transform(found.name, found.options, source, file);
  }

  /** Only the project's Babel knows Flow, and syntax that is not yet standard. @param {string} source @param {string} file */
  fromDialect(source, file) {
    try {
      return super.fromDialect(source, file);
    } catch (error) {
      if (!/@flow\b|\bimport type\b/.test(source)) throw error;
      return this.#transform('babel-jest', { retainLines: true }, source, file);
    }
  }
}

module.exports = { JestLoader, ToolLoader };
