// Where the lines between an object's brackets break. The numbers here are Node's, since output must match it.
const { width } = require('native:print');
const { lineBreak } = require('./text.js');

const GAP = ', '.length;
/** Kept free on a line, for the key before it. */
const LINE_RESERVE = 10;
const MAX_UNGROUPED = 6;
const MAX_COLUMNS = 15;

/** Without colour codes. @param {string} text */
// eslint-disable-next-line no-control-regex
const visibleLength = (text) => (text.includes('\x1b') ? text.replace(/\x1b\[\d\d?m/g, '') : text).length;

/** Aims at a square block, if the entries are short and alike in width. @param {Printer} printer @param {string[]} entries @param {number} cells */
function countColumns(printer, entries, cells) {
  const room = printer.breakLength - printer.indent;
  let total = 0;
  let widest = 0;
  for (let i = 0; i < cells && widest * 3 < room; i++) {
    const size = width(entries[i]) + GAP;
    total += size;
    if (size > widest) widest = size;
  }
  if (!(widest * 3 < room) || (total / widest <= 5 && widest > 6 + GAP)) return 1;
  const cell = Math.max(widest - 3 - Math.sqrt(widest - total / entries.length), 1);
  const square = Math.round(Math.sqrt(2.5 * cell * cells) / cell);
  return Math.floor(Math.min(square, room / widest, printer.compact * 4, MAX_COLUMNS));
}

/** The rows of a list whose entries stand in columns, if they do. @param {Printer} printer @param {string[]} entries @param {any} list */
function rowsOf(printer, entries, list) {
  // The note of how many items were left out stands by itself.
  const cells = entries.length - (printer.maxItems < entries.length ? 1 : 0);
  const columns = countColumns(printer, entries, cells);
  if (!(columns > 1)) return undefined;
  const alignsRight = entries.every((_, i) => typeof list[i] === 'number' || typeof list[i] === 'bigint');
  const widths = new Array(columns).fill(0);
  for (let i = 0; i < cells; i++) widths[i % columns] = Math.max(widths[i % columns], width(entries[i]));

  const rows = [];
  for (let start = 0; start < cells; start += columns) {
    const last = Math.min(start + columns, cells) - 1;
    let row = '';
    for (let i = start; i <= last; i++) {
      const padding = ' '.repeat(widths[i - start] - width(entries[i]));
      if (alignsRight) row += `${padding}${entries[i]}${i < last ? ', ' : ''}`;
      else row += i < last ? `${entries[i]}, ${padding}` : entries[i];
    }
    rows.push(row);
  }
  return rows.concat(entries.slice(cells));
}

/** The layout of `compact: true`. @param {Printer} printer @param {string[]} entries @param {string} head @param {string} base */
function joinTightly(printer, entries, head, base) {
  const length = Math.max(visibleLength(entries.join('')), entries.length);
  if (length + entries.length <= printer.breakLength && !base.includes('\n')) return `${head} ${entries.join(', ')} `;
  const newLine = lineBreak(printer.indent + 2);
  return `${head}${head.length === 1 ? ' ' : newLine}${entries.join(`,${newLine}`)} `;
}

/**
 * The whole text of an object.
 * @param {Printer} printer
 * @param {string[]} entries
 * @param {Shape} shape
 * @param {number} level
 * @param {object} [object]
 * @param {string} [mark] `<ref *1>`, if the object contains itself.
 */
function layOut(printer, entries, { open, base = '', list }, level, object, mark = '') {
  const close = open[open.length - 1] === '[' ? ']' : '}';
  if (printer.tight) return joinTightly(printer, entries, [mark, open, base].filter(Boolean).join(' '), base) + close;

  const prefix = mark && base ? `${mark} ${base}` : mark || base;
  const head = prefix ? `${prefix} ${open}` : open;
  const { compact, indent, breakLength } = printer;
  const count = entries.length;
  const rows = list && compact >= 1 && count > MAX_UNGROUPED ? rowsOf(printer, entries, object) : undefined;
  const taken = indent + prefix.length + open.length + LINE_RESERVE;
  const shallow = compact >= 1 && printer.lastLevel - level - 1 < compact;
  if (!rows && shallow && !(taken + (GAP + 1) * count > breakLength)) {
    const line = entries.join(', ');
    if (!line.includes('\n') && !(count && taken + visibleLength(line) + GAP > breakLength) && !prefix.includes('\n'))
      return `${head} ${line} ${close}`;
  }
  const newLine = lineBreak(indent + 2);
  return `${head}${newLine}${(rows ?? entries).join(`,${newLine}`)}${lineBreak(indent)}${close}`;
}

module.exports = { layOut };
