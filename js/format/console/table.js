// console.table.
const { width } = require('native:print');
const { brandOf } = require('../inspect/brands.js');
const { previewIterator } = require('native:reflect');
const { show } = require('../inspect/inspect.js');

/** A heading and the cell of each row, which may be missing. @typedef {[string, string[]]} Column */

/** @param {Column[]} columns */
function draw(columns) {
  const widths = columns.map(([heading, cells]) =>
    cells.reduce((most, cell) => Math.max(most, width(cell)), width(heading)),
  );
  /** @param {string} joints */
  const rule = ([left, middle, right]) => left + widths.map((size) => '─'.repeat(size + 2)).join(middle) + right;
  /** @param {string[]} cells */
  const row = (cells) => `│ ${cells.map((cell = '', i) => cell + ' '.repeat(widths[i] - width(cell))).join(' │ ')} │`;
  const rows = columns[0][1].map((_, i) => row(columns.map(([, cells]) => cells[i])));
  return [rule('┌┬┐'), row(columns.map(([heading]) => heading)), rule('├┼┤'), ...rows, rule('└┴┘')].join('\n');
}

/** @param {any} data @param {string[] | undefined} wanted @param {(value: unknown) => string} cell @returns {Column[]} */
function recordColumns(data, wanted, cell) {
  const indices = Object.keys(data);
  /** An object, so that numeric headings come first. @type {Record<string, string[]>} */
  const columns = Object.create(null);
  /** @type {string[]} */
  const values = [];
  indices.forEach((index, row) => {
    const item = data[index];
    const primitive = Object(item) !== item;
    if (primitive && !wanted) values[row] = cell(item);
    for (const key of wanted ?? (primitive ? [] : Object.keys(item))) {
      (columns[key] ??= [])[row] = !primitive && Object.hasOwn(item, key) ? cell(item[key]) : '';
    }
  });
  return [
    ['(index)', indices],
    ...Object.entries(columns),
    ...(values.length ? [/** @type {Column} */ (['Values', values])] : []),
  ];
}

/** @param {any} data @param {string[] | undefined} wanted @param {object} [options] */
function tableText(data, wanted, options) {
  /** @param {any} value */
  function cell(value) {
    const crowded =
      typeof value === 'object' &&
      value !== null &&
      !Array.isArray(value) &&
      !ArrayBuffer.isView(value) &&
      Object.keys(value).length > 2;
    return show(value, { depth: crowded ? -1 : 0, maxArrayLength: 3, breakLength: Infinity, ...options });
  }

  const brand = brandOf(data);
  if (!/^(?:Map|Set)/.test(brand)) return draw(recordColumns(data, wanted, cell));
  const { items, pairs } = brand.endsWith('Iterator')
    ? previewIterator(data)
    : { items: [...data], pairs: true };
  const keyed = pairs && brand.startsWith('Map');
  /** @type {Column[]} */
  const columns = [['(iteration index)', items.map((_, i) => cell(i))]];
  if (keyed) columns.push(['Key', items.map(([key]) => cell(key))]);
  columns.push(['Values', items.map((item) => cell(keyed ? item[1] : item))]);
  return draw(columns);
}

module.exports = { tableText };
