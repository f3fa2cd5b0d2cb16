// util.parseArgs.
const { codedError, invalidArgType, invalidArgValue } = require('../../format/errors.js');
const { validateArray, validateBoolean, validateObject, validateString } = require('../../format/validate.js');

/**
 * @typedef {{type: 'string' | 'boolean', short?: string, multiple?: boolean, default?: any}} Option
 * @typedef {Map<string, Option>} Options
 * @typedef {{kind: string, index: number, name?: any, rawName?: any, value?: any, inlineValue?: boolean}} Token
 */

/** @param {string} kind @param {string} message */
const refusal = (kind, message) => codedError(TypeError, `ERR_PARSE_ARGS_${kind}`, message);

/** @param {Option} option @param {string} path */
function checkOption(option, path) {
  validateObject(option, path);
  const { type, short, multiple, default: fallback } = option;
  if (type !== 'string' && type !== 'boolean') throw invalidArgType(`${path}.type`, "('string|boolean')", type);
  if (short !== undefined) validateString(short, `${path}.short`);
  if (short !== undefined && short.length !== 1)
    throw invalidArgValue(`${path}.short`, short, 'must be a single character');
  if (multiple !== undefined) validateBoolean(multiple, `${path}.multiple`);
  if (fallback === undefined) return;
  const check = type === 'string' ? validateString : validateBoolean;
  if (!multiple) return check(fallback, `${path}.default`);
  validateArray(fallback, `${path}.default`);
  fallback.forEach((/** @type {unknown} */ item, /** @type {number} */ i) => check(item, `${path}.default[${i}]`));
}

/** @param {string[]} args @param {Options} options */
function tokenize(args, options) {
  /** @type {Token[]} */
  const tokens = [];
  const takesValue = (/** @type {string} */ name) => options.get(name)?.type === 'string';
  let at = 0;
  /** @param {string} name @param {string} rawName @param {string} [attached] */
  function addOption(name, rawName, attached) {
    const index = at;
    const value = attached ?? (takesValue(name) && at + 1 < args.length ? args[++at] : undefined);
    const inlineValue = value === undefined ? undefined : attached !== undefined;
    tokens.push({ kind: 'option', name, rawName, index, value, inlineValue });
  }

  for (let ended = false; at < args.length; at++) {
    const arg = args[at];
    if (ended || arg.length < 2 || arg[0] !== '-') {
      tokens.push({ kind: 'positional', index: at, value: arg });
    } else if (arg === '--') {
      ended = true;
      tokens.push({ kind: 'option-terminator', index: at });
    } else if (arg[1] === '-') {
      const equals = arg.indexOf('=', 3);
      const rawName = equals < 0 ? arg : arg.slice(0, equals);
      addOption(rawName.slice(2), rawName, equals < 0 ? undefined : arg.slice(equals + 1));
    } else {
      for (let i = 1; i < arg.length; i++) {
        const name = [...options].find(([, option]) => option.short === arg[i])?.[0] ?? arg[i];
        addOption(name, `-${arg[i]}`, (takesValue(name) && arg.slice(i + 1)) || undefined);
        if (takesValue(name)) break;
      }
    }
  }
  return tokens;
}

/** @param {Token} token @param {string} name @param {Option | undefined} option @param {boolean} allowPositionals */
function checkUse({ rawName, value, inlineValue }, name, option, allowPositionals) {
  if (!option) {
    const hint =
      ". To specify a positional argument starting with a '-', place it at the end of the command after '--', " +
      `as in '-- ${JSON.stringify(rawName)}`;
    throw refusal('UNKNOWN_OPTION', `Unknown option '${rawName}'${allowPositionals ? hint : ''}`);
  }
  const spellings = `${option.short ? `-${option.short}, ` : ''}--${name}`;
  let problem;
  if (option.type === 'boolean') {
    if (value !== undefined) problem = `Option '${spellings}' does not take an argument`;
  } else if (value === undefined) {
    problem = `Option '${spellings} <value>' argument missing`;
  } else if (!inlineValue && /^-./s.test(value)) {
    const example = `'--${name}=-XYZ'${rawName.startsWith('--') ? '' : ` or '${rawName}-XYZ'`}`;
    problem =
      `Option '${rawName}' argument is ambiguous.\nDid you forget to specify the option argument for '${rawName}'?\n` +
      `To specify an option argument starting with a dash use ${example}.`;
  }
  if (problem) throw refusal('INVALID_OPTION_VALUE', problem);
}

/** With `-e`, argv names no script. */
const scriptArguments = () =>
  require('../lib/process.js').argv.slice(require('native:host').options.file === '[eval]' ? 1 : 2);

/** @param {any} [config] */
function parseArgs(config = {}) {
  const args = config.args ?? scriptArguments();
  const strict = config.strict ?? true;
  const allowPositionals = config.allowPositionals ?? !strict;
  const flags = {
    strict,
    allowPositionals,
    tokens: config.tokens ?? false,
    allowNegative: config.allowNegative ?? false,
  };
  validateArray(args, 'args');
  for (const [name, flag] of Object.entries(flags)) validateBoolean(flag, name);
  validateObject(config.options ?? {}, 'options');
  /** @type {Options} */
  const options = new Map(Object.entries(config.options ?? {}));
  for (const [name, option] of options) checkOption(option, `options.${name}`);

  const tokens = tokenize(args, options);
  const values = Object.create(null);
  const positionals = [];
  for (const token of tokens) {
    if (token.kind === 'positional') {
      const message = `Unexpected argument '${token.value}'. This command does not take positional arguments`;
      if (!allowPositionals) throw refusal('UNEXPECTED_POSITIONAL', message);
      positionals.push(token.value);
    } else if (token.kind === 'option') {
      const negated = flags.allowNegative && token.name.startsWith('no-') && token.value === undefined;
      const name = negated ? token.name.slice('no-'.length) : token.name;
      const option = options.get(name);
      if (strict) checkUse(token, name, negated && option?.type === 'string' ? undefined : option, allowPositionals);
      token.name = name;
      if (name === '__proto__') continue;
      if (option?.multiple) (values[name] ??= []).push(token.value ?? !negated);
      else values[name] = token.value ?? !negated;
    }
  }
  for (const [name, option] of options) if (option.default !== undefined) values[name] ??= option.default;
  return { values, positionals, ...(flags.tokens && { tokens }) };
}

module.exports = { parseArgs };
