// Turns the fields that ICU finds in a text into the parts of formatToParts().

/** @typedef {{type: string, value: string, source?: string, unit?: string}} Part */

/** ICU's categories from this one on say which end of a range a stretch belongs to. */
const FIRST_SPAN = 0x1000;

/**
 * @param {import('native:intl').Fields} fields
 * @param {(field: number, source: string | undefined) => string | undefined} typeOf
 * @param {boolean} [isRange]
 * @returns {Part[]}
 */
function partsOf(fields, typeOf, isRange) {
  const text = fields[0];
  const numbers = /** @type {number[]} */ (fields);
  // For each character, where the innermost field around it is in the list; and which end it belongs to.
  const owners = new Int32Array(text.length);
  const ends = new Uint8Array(text.length);
  for (let at = 1; at < numbers.length; at += 4) {
    const start = numbers[at + 2];
    const end = numbers[at + 3];
    if (numbers[at] >= FIRST_SPAN) ends.fill(numbers[at + 1] + 1, start, end);
    else
      for (let i = start; i < end; i++)
        if (!owners[i] || numbers[owners[i] + 3] - numbers[owners[i] + 2] >= end - start) owners[i] = at;
  }
  const parts = [];
  for (let start = 0, end = 1; start < text.length; start = end++) {
    const at = owners[start];
    while (owners[end] === at) end++;
    const value = text.slice(start, end);
    const source = isRange ? SOURCES[ends[start] === ends[end - 1] ? ends[start] : 0] : undefined;
    const type = (at && typeOf(numbers[at + 1], source)) || 'literal';
    parts[parts.length] = source ? { type, value, source } : { type, value };
  }
  return parts;
}

const SOURCES = ['shared', 'startRange', 'endRange'];

/** Whether the two ends of a range came out different. @param {import('native:intl').Fields} fields */
const hasSpans = (fields) => fields.some((number, at) => at % 4 === 1 && +number >= FIRST_SPAN);

/** @param {Part[]} parts */
const textOf = (parts) => parts.map((part) => part.value).join('');

module.exports = { hasSpans, partsOf, textOf };
