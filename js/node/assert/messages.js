// What a failed comparison says.
const { show } = require('../../format/inspect/inspect.js');
const { shortestEdit } = require('../util/diff.js');

const CONTEXT_LINES = 5;
const MAX_LINES = 50;
const MAX_VALUE_LENGTH = 512;

/** One property to a line, so that a diff can point at it. */
const IN_FULL = {
  compact: false,
  customInspect: false,
  depth: 1000,
  maxArrayLength: Infinity,
  showHidden: false,
  showProxy: false,
  sorted: true,
  getters: true,
};

/** @type {Record<string, string>} */
const HEADINGS = {
  strictEqual: 'Expected values to be strictly equal:',
  deepStrictEqual: 'Expected values to be strictly deep-equal:',
  partialDeepStrictEqual: 'Expected values to be partially and strictly deep-equal:',
};

/** @param {unknown} value */
const isObject = (value) => typeof value === 'object' && value !== null;

/** An error without its stack, which would never match. @param {Error} error */
function withoutStack(error) {
  const copy = Object.assign(Object.create(Object.getPrototypeOf(error)), error);
  Object.defineProperty(copy, 'message', { value: error.message });
  if (Object.hasOwn(error, 'cause')) {
    Object.defineProperty(copy, 'cause', {
      value: error.cause instanceof Error ? withoutStack(error.cause) : error.cause,
    });
  }
  return copy;
}

/** @param {string} left @param {string} right @param {unknown[]} values */
function oneLineDiff(left, right, values) {
  const quotes = 2 * values.filter((value) => typeof value === 'string').length;
  if (left.length + right.length - quotes <= 12 && !values.every((value) => value === 0))
    return `\n${left} !== ${right}`;
  let at = 0;
  while (at < left.length && left[at] === right[at]) at++;
  const pointer = at >= 3 && at < left.length && left.length + right.length <= 80 ? `\n${' '.repeat(at + 2)}^` : '';
  return `+ actual - expected\n\n+ ${left}\n- ${right}${pointer}`;
}

/** @param {string[]} left @param {string[]} right @param {boolean} listed Whether a line may gain a comma. @param {boolean} full */
function lineDiff(left, right, listed, full) {
  const same = (/** @type {string} */ a, /** @type {string} */ b) =>
    a === b || (listed && (`${a},` === b || a === `${b},`));
  const lines = [];
  /** @type {string[]} */
  let common = [];
  let skipped = false;
  for (const [side, line] of shortestEdit(left, right, same)) {
    if (side === 0) {
      common.push(`  ${line}`);
      continue;
    }
    if (common.length > CONTEXT_LINES + 2 && !full) {
      common = [...common.slice(0, CONTEXT_LINES), '...', ...common.slice(-1)];
      skipped = true;
    }
    for (const kept of common.splice(0)) lines.push(kept);
    lines.push(`${side > 0 ? '+' : '-'} ${line}`);
  }
  const text = lines.concat(full ? common : common.slice(0, CONTEXT_LINES)).join('\n');
  return `+ actual - expected${skipped ? '\n... Skipped lines' : ''}\n\n${text}`;
}

/** @param {unknown[]} values @param {string} operator @param {string | undefined} message @param {boolean} full */
function difference(values, operator, message, full) {
  const [left, right] = values.map((value) => show(value, IN_FULL));
  const [leftLines, rightLines] = [left.split('\n'), right.split('\n')];
  const references = values.every(isObject) || values.every((value) => typeof value === 'function');
  let heading =
    operator === 'strictEqual' && references
      ? 'Expected "actual" to be reference-equal to "expected":'
      : HEADINGS[operator];
  let body;
  if (leftLines.length === 1 && rightLines.length === 1 && !values.every(isObject)) {
    body = oneLineDiff(left, right, values);
  } else if (left === right) {
    heading = 'Values have same structure but are not reference-equal:';
    const cut = leftLines.length > MAX_LINES && !full;
    body = cut ? `\n... Skipped lines\n${leftLines.slice(0, MAX_LINES).join('\n')}\n...}` : `\n${left}`;
  } else {
    body = lineDiff(leftLines, rightLines, isObject(values[0]), full);
  }
  return `${message || heading}\n${body}\n`;
}

/** @param {unknown} value @param {string} operator @param {boolean} full */
function sameness(value, operator, full) {
  const strictly = Object(value) === value ? 'not to be reference-equal to "expected"' : 'to be strictly unequal to';
  const heading = `Expected "actual" ${operator === 'notStrictEqual' ? strictly : 'not to be strictly deep-equal to'}:`;
  const lines = show(value, IN_FULL).split('\n');
  if (lines.length === 1) return `${heading}${lines[0].length > 5 ? '\n\n' : ' '}${lines[0]}`;
  return `${heading}\n\n${(lines.length > MAX_LINES && !full ? [...lines.slice(0, 46), '...'] : lines).join('\n')}\n`;
}

/**
 * @param {unknown} actual @param {unknown} expected @param {string} operator
 * @param {string | undefined} message The caller's own.
 * @param {boolean} full Nothing is left out.
 */
function failureText(actual, expected, operator, message, full) {
  const values =
    actual instanceof Error && expected instanceof Error ? [actual, expected].map(withoutStack) : [actual, expected];
  if (Object.hasOwn(HEADINGS, operator)) return difference(values, operator, message, full);
  if (message !== undefined) return message;
  if (operator === 'notStrictEqual' || operator === 'notDeepStrictEqual') return sameness(values[0], operator, full);

  /** @param {string} text @param {number} most */
  const cut = (text, most) => (text.length > most && !full ? `${text.slice(0, most - 3)}...` : text);
  const texts = values.map((value) => show(value, IN_FULL));
  if (operator === 'notDeepEqual' && texts[0] === texts[1]) {
    return cut(`Expected "actual" not to be loosely deep-equal to:\n\n${texts[0]}`, 2 * MAX_VALUE_LENGTH);
  }
  const [left, right] = texts.map((text) => cut(text, MAX_VALUE_LENGTH));
  if (operator !== 'deepEqual' && operator !== 'notDeepEqual') return `${left} ${operator} ${right}`;
  const not = operator === 'deepEqual' ? '' : 'not ';
  return `Expected values ${not}to be loosely deep-equal:\n\n${left}\n\nshould ${not}loosely deep-equal\n\n${right}`;
}

module.exports = { failureText };
