// Starts a thread's program: a file, or text from -e, standard input, a job or a worker.
const files = require('native:module_files');
const commonjs = require('./commonjs.js');
const { isTyped } = require('./packages.js');

/** Those that `-e` has as globals. */
const GLOBAL_MODULES =
  'assert async_hooks buffer child_process dns events fs http https net os path perf_hooks querystring readline ' +
  'stream string_decoder timers tls tty url util v8 vm worker_threads zlib';

/** The program's file as it was given, and the folder that it was given in. @type {[string, string] | undefined} */
let given;

/**
 * Runs text as a script of the global scope, as `node -e` does.
 * @param {string} source
 * @param {string} name
 * @param {InstanceType<typeof commonjs.Module>} module
 */
function compileGlobal(source, name, module) {
  const run = require('native:modules').compileScript(source, name);
  return () => {
    const { exports } = module;
    Object.assign(globalThis, { module, exports, require: commonjs.makeRequire(module) });
    Object.assign(globalThis, { __filename: name, __dirname: '.' });
    /** @type {Record<string, () => unknown>} */
    const makers = {};
    for (const id of GLOBAL_MODULES.split(' ')) {
      makers[id] = () => module.require(id);
    }
    require('../../host/lazy.js').defineLazily(globalThis, makers);
    run();
  };
}

/** @param {string} name @param {string} source */
function runText(name, source) {
  const file = name[0] === '/' ? name : `${require('native:process').cwd().replace(/\/$/, '')}/${name}`;
  const module = commonjs.place(new commonjs.Module(file), file);
  module.id = name;
  // A job's script is like a file: it may `return`, and its names are its own.
  const compile = name[0] === '[' ? () => compileGlobal(source, name, module) : commonjs.compileWrapped;
  const typed = isTyped(file) ? require('./typescript.js').toJavaScript(source, file) : undefined;
  const code = typed?.code ?? source;
  const body = typed?.format !== 'module' && commonjs.compileUnlessModule(compile, code, typed ? file : name);
  if (!body) require('./esm.js').runMain(file, code);
  else body.call(module.exports, module.exports, commonjs.makeRequire(module), module, file, module.path);
}

/** Requires each from the working folder. The name of a file there needs no `./`. @param {string[]} requests */
function preload(requests) {
  const folder = require('native:process').cwd().replace(/\/$/, '');
  const parent = commonjs.place(new commonjs.Module('[require]'), `${folder}/[require]`);
  for (const request of requests) parent.require(files.kind(request) & files.FILE ? files.realPath(request) : request);
}

/** Requires what each `--require` names, and returns those. A second call finds them loaded. */
function preloadGiven() {
  const hasMore = require('native:process').variable('NODE_OPTIONS');
  const first = hasMore ? require('../process/node-options.js').valuesOf('--require') : [];
  const requests = first.concat(require('native:host').options.preloads);
  if (requests.length) preload(requests);
  return requests;
}

/**
 * @param {string} file A path, or the name to show for `source`: in brackets for a script of the global scope.
 * @param {string} [source]
 * @param {(file: string, run: () => void) => void} [launch] Runs the file, as an ordinary program or in another way.
 */
function runMain(file, source, launch = (_, run) => run()) {
  if (source === undefined) given = [file[0] === '/' ? '/' : require('native:process').cwd(), file];
  const preloads = preloadGiven();
  if (source !== undefined) return runText(file, source.replace(/^\ufeff/, ''));
  const isFile = files.kind(file) & files.FILE;
  const real = isFile ? files.realPath(file) : commonjs.Module._resolveFilename(scriptArguments()[0], null);
  // A preloaded tool may have replaced either of these, and expects to see the program there.
  const { runMain: start = () => commonjs.Module._load(real, null, true) } = Object(commonjs.Module);
  return launch(real, () => void (preloads.length ? start(real) : commonjs.loadFile(commonjs.newMain(real), real)));
}

/** What stands between the executable and the script's own arguments in process.argv. */
function scriptArguments() {
  if (given) return [require('./urls.js').within(...given)];
  return require('native:host').options.file === '[stdin]' ? ['-'] : [];
}

module.exports = { preload, preloadGiven, runMain, scriptArguments };
