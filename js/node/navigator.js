// The `navigator` global of the node and node10 modes.
const { INTERNAL, defineInterface, refuseScripts } = require('../webapi/interface.js');

const os = () => require('./lib/os.js');

/** @type {readonly string[] | undefined} */
let languages;

/** The locale of the environment, as a language tag. */
function readLanguage() {
  const { LC_ALL, LC_MESSAGES, LANG } = require('./process/env.js').env;
  return (
    /^[a-z]{2,3}(?:_[A-Z]{2})?(?=$|[.@])/.exec(LC_ALL || LC_MESSAGES || LANG || '')?.[0].replace('_', '-') ?? 'en-US'
  );
}

class Navigator {
  /** @param {unknown} [key] */
  constructor(key) {
    refuseScripts(key);
  }

  get hardwareConcurrency() {
    return os().availableParallelism();
  }

  get language() {
    return this.languages[0];
  }

  get languages() {
    return (languages ??= Object.freeze([readLanguage()]));
  }

  get userAgent() {
    return `Node.js/${parseInt(require('./lib/process.js').versions.node)}`;
  }

  get platform() {
    const { arch } = require('native:process');
    return arch === 'x64' ? 'Linux x86_64' : arch === 'ia32' ? 'Linux i686' : `Linux ${arch}`;
  }
}
defineInterface(Navigator);
Reflect.deleteProperty(Navigator.prototype, Symbol.toStringTag); // Node's has none.

module.exports = { Navigator, navigator: new Navigator(INTERNAL) };
