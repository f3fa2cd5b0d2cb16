// What is asked of esbuild for a source that the cache does not have.
const { ask, columnOf, versionOf } = require('./service.js');

/** @typedef {import('./transform.js').Request} Request */

const COMMONJS_NAMES = ['require', 'module', 'exports', '__dirname', '__filename'];
const UNDECLARED = '__phased_undeclared';
const STATEMENT = /^(?:import\b(?!\s*[(.])|export\b)/m;
/** A function or class under a name that esbuild may have made up: `run2` or `_Queue`. */
const MAYBE_RENAMED =
  /\b(?:class|function\*?) (_[\w$]+|[\w$]+\d)\b|\b(_[\w$]+|[\w$]+\d) = (?:class\b|function\b|async\b|\([^()]*\) =>)/g;
/** The first that can lower the language's own decorators, which the engine lacks. */
const DECORATORS_MINOR = 21;

/** @param {string} program */
function isRecent(program) {
  const [major, minor] = versionOf(program).split('.').map(Number);
  return major > 0 || minor >= DECORATORS_MINOR;
}

/** A module must bind the name. It may else have it only in a type, such as `React.FC`, or in a comment. @param {string} source */
const hasReact = (source) =>
  (STATEMENT.test(source) ? /\b(?:import|as|const|let|var)\s+React\b/ : /\bReact\b/).test(source);

/** With no setting, a file that has React or its own factory gets calls to that. @param {Request} request @param {string} source */
function jsxFlags({ options }, source) {
  const { jsx, jsxFactory, jsxFragmentFactory, jsxImportSource } = options;
  const automatic =
    jsx === 'react-jsx' ||
    jsx === 'react-jsxdev' ||
    (jsx !== 'react' && !jsxFactory && (jsxImportSource || !(/@jsx\s/.test(source) || hasReact(source))));
  return [
    automatic && '--jsx=automatic',
    jsx === 'react-jsxdev' && '--jsx-dev',
    automatic && jsxImportSource && `--jsx-import-source=${jsxImportSource}`,
    !automatic && jsxFactory && `--jsx-factory=${jsxFactory}`,
    !automatic && jsxFragmentFactory && `--jsx-fragment=${jsxFragmentFactory}`,
  ];
}

/** Each default is spelled out, because they differ between releases of esbuild. @param {Request} request @param {boolean} strict */
function compilerOptions({ program, options }, strict) {
  const { target = 'esnext', experimentalDecorators, verbatimModuleSyntax } = options;
  const keepsImports = verbatimModuleSyntax && !isRecent(program);
  return {
    alwaysStrict: strict || (options.alwaysStrict ?? options.strict ?? false),
    useDefineForClassFields: options.useDefineForClassFields ?? !/^es(?:[356]|201\d|202[01])$/i.test(`${target}`),
    experimentalDecorators,
    verbatimModuleSyntax,
    preserveValueImports: keepsImports || options.preserveValueImports,
    importsNotUsedAsValues: keepsImports ? 'preserve' : options.importsNotUsedAsValues,
  };
}

/** @param {Request} request @param {string} source @param {boolean} toCommonJs @param {boolean} keepsNames */
function run(request, source, toCommonJs, keepsNames) {
  const { program, file } = request;
  const loader = /\.([jt]sx)$/.exec(file.toLowerCase())?.[1] ?? 'ts';
  const strict = toCommonJs && /^\s*(?:import|export)\b/m.test(source);
  const flags = [
    `--loader=${loader}`,
    `--sourcefile=${file}`,
    '--log-level=silent',
    '--sourcemap=external',
    '--sources-content=false',
    `--tsconfig-raw=${JSON.stringify({ compilerOptions: compilerOptions(request, strict) })}`,
    '--supported:import-assertions=false',
    isRecent(program) && '--supported:decorators=false',
    keepsNames && '--keep-names',
    ...(toCommonJs ? ['--format=cjs', '--platform=node'] : []),
    ...(loader === 'ts' ? [] : jsxFlags(request, source)),
  ];
  return ask(program, /** @type {string[]} */ (flags.filter(Boolean)), source);
}

/** @param {Request} request @param {import('./service.js').Problem} problem */
function syntaxError({ program, file }, { text, location }) {
  const hint = ` (this is esbuild ${versionOf(program)}; newer syntax needs 'npm install --save-dev esbuild')`;
  const error = new SyntaxError(isRecent(program) ? text : text + hint);
  error.stack = `${error}\n    at ${file}:${location ? `${location.line}:${columnOf(location) + 1}` : '1:1'}`;
  return error;
}

/**
 * Whether code with imports or exports also counts on what only CommonJS has. esbuild replaces only the names that
 * nothing declares.
 * @param {Request} request
 * @param {string} code
 */
function usesCommonJs({ program }, code) {
  const names = COMMONJS_NAMES.filter((name) => code.includes(name));
  const flags = ['--log-level=silent', ...names.map((name) => `--define:${name}=${UNDECLARED}`)];
  return names.length > 0 && ask(program, flags, code).code.includes(UNDECLARED);
}

/** Whether it parses only as an ES module. @param {string} code */
function isModule(code) {
  if (!STATEMENT.test(code) && !code.includes('await') && !code.includes('import.meta')) return false;
  try {
    require('native:tokens').tokenizeCommonJs(code);
    return false;
  } catch (error) {
    return STATEMENT.test(code) || require('native:modules').isModule(code, error);
  }
}

/** @param {string} code @param {string} source */
function losesNames(code, source) {
  const made = [...code.matchAll(MAYBE_RENAMED)].map(([, declared, assigned]) => declared ?? assigned);
  return made.some((name) => !name.startsWith('__') && !source.includes(name));
}

/**
 * esbuild can keep the names of functions only by putting calls into their text, which then cannot run elsewhere.
 * So that is asked for only where a name would be lost.
 * @param {Request} request
 * @param {string} source
 * @returns {import('./transform.js').Transformed}
 */
function compile(request, source) {
  const { wanted } = request;
  let converts = wanted === 'commonjs' && !source.includes('import.meta');
  let answer = run(request, source, converts, false);
  // A top-level `await` cannot be converted.
  if (converts && answer.errors.length) answer = run(request, source, (converts = false), false);
  if (answer.errors.length) throw syntaxError(request, answer.errors[0]);

  let isEsm = !converts && (wanted === 'module' || isModule(answer.code));
  const mayConvert = isEsm && (wanted === 'commonjs' || wanted === 'either') && !answer.code.includes('import.meta');
  if (mayConvert && (wanted === 'commonjs' || usesCommonJs(request, answer.code))) {
    const converted = run(request, source, true, false);
    if (!converted.errors.length) [answer, converts, isEsm] = [converted, true, false];
  }
  let map = JSON.parse(answer.map);
  // The map lists the names that were changed.
  if (map.names.length && losesNames(answer.code, source)) {
    answer = run(request, source, converts, true);
    map = JSON.parse(answer.map);
  }
  return { code: answer.code, mappings: map.mappings, format: isEsm ? 'module' : 'commonjs' };
}

module.exports = { compile };
