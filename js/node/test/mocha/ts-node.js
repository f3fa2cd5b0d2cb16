// Stands in for ts-node. Tests count on the CommonJS that the TypeScript compiler makes, where esbuild's differs: they
// stub a module's exports, and call what `import * as` gave them.
const { Module, makeRequire } = require('../../modules/commonjs.js');
const { scopeOf } = require('../../modules/packages.js');
const { NO_MOCKER } = require('../loader/hoist.js');
const { Loader } = require('../loader/loader.js');
const { namespaceOf } = require('../loader/namespace.js');

class TsNodeLoader extends Loader {
  likeTsc = true;
  /** The latest of each file. @type {Map<string, InstanceType<typeof Module>>} */
  modules = new Map();

  mockerFor() {}

  /** @param {InstanceType<typeof Module>} module @param {string} file */
  makeRequire(module, file) {
    this.modules.set(file, module);
    return makeRequire(module);
  }

  /** @param {string} request @param {string} from */
  resolve(request, from) {
    return Module._resolveFilename(request, this.modules.get(from));
  }

  /** @param {string} request @param {string} from */
  require(request, from) {
    return this.modules.get(from)?.require(request);
  }

  /** @param {string} request @param {string} from */
  import(request, from) {
    return namespaceOf(this.require(request, from));
  }
}

function register() {
  const loader = new TsNodeLoader(NO_MOCKER, '');
  for (const extension of ['.ts', '.tsx', '.cts']) {
    Module._extensions[extension] = (module, file) => {
      if (extension === '.cts' || scopeOf(file)?.type !== 'module') return loader.evaluateNow(module, file);
      const { code, format } = require('../../modules/typescript.js').toJavaScript(loader.read(file), file);
      return module._compile(code, file, format);
    };
  }
}

module.exports = { register };
