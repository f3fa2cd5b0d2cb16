// Draws an Interface's prompt and line on a terminal.
const { width } = require('native:print');
const { stripVTControlCharacters } = require('../util/style.js');
const { writers } = require('./cursor.js');

/** Where the cursor is after this text. @param {any} reader @param {string} text */
function positionAfter(reader, text) {
  const { columns, tabSize } = reader;
  let rows = 0;
  let offset = 0;
  for (const character of stripVTControlCharacters(text)) {
    if (character === '\n') {
      rows += Math.ceil(offset / columns) || 1;
      offset = 0;
    } else if (character === '\t') offset += tabSize - (offset % tabSize);
    else {
      const size = width(character);
      // A wide character is not cut at the edge.
      offset += size + Number(size === 2 && (offset + 1) % columns === 0);
    }
  }
  const cols = offset % columns;
  return { cols, rows: rows + (offset - cols) / columns };
}

/** @param {any} reader */
const cursorPosition = (reader) => positionAfter(reader, reader.getPrompt() + reader.line.slice(0, reader.cursor));

/** @param {any} reader */
function redraw(reader) {
  const { output } = reader;
  const text = reader.getPrompt() + reader.line;
  const [end, cursor] = [positionAfter(reader, text), cursorPosition(reader)];
  writers.moveCursor(output, 0, -(reader.prevRows ?? 0));
  writers.cursorTo(output, 0);
  writers.clearScreenDown(output);
  reader._writeToOutput(text);
  // A terminal starts a new row only when it has something to put there.
  if (end.cols === 0) reader._writeToOutput(' ');
  writers.cursorTo(output, cursor.cols);
  writers.moveCursor(output, 0, Math.min(0, cursor.rows - end.rows));
  reader.prevRows = cursor.rows;
}

/** @param {any} reader @param {number} distance */
function moveBy(reader, distance) {
  if (!distance) return;
  const from = cursorPosition(reader);
  reader.cursor = Math.max(0, Math.min(reader.line.length, reader.cursor + distance));
  const to = cursorPosition(reader);
  if (from.rows === to.rows) writers.moveCursor(reader.output, to.cols - from.cols, 0);
  else reader._refreshLine();
}

/** @param {any} reader @param {string} text */
function insert(reader, text) {
  const { cursor, line } = reader;
  if (cursor === line.length && !reader.isCompletionEnabled) {
    // More of a paste follows, and its last key finds out where the cursor is.
    reader.line += text;
    reader.cursor += text.length;
    return reader._writeToOutput(text);
  }
  const { rows } = cursorPosition(reader);
  reader.prevRows = rows;
  reader.line = line.slice(0, cursor) + text + line.slice(cursor);
  reader.cursor += text.length;
  if (cursor < line.length || cursorPosition(reader).rows > rows) reader._refreshLine();
  else reader._writeToOutput(text);
}

/** Lists completions in columns. An empty one starts a new group. @param {any} reader @param {string[]} choices */
function showChoices(reader, choices) {
  const cell = choices.reduce((most, choice) => Math.max(most, width(choice)), 0) + 2;
  const across = Number.isFinite(reader.columns) ? Math.floor(reader.columns / cell) || 1 : 1;
  let text = '\r\n';
  let used = 0;
  let padding = 0;
  for (const choice of choices) {
    if (!choice || used === across) [text, used] = [`${text}\r\n`, 0];
    else if (used) text += ' '.repeat(padding);
    text += choice || '\r\n';
    padding = cell - width(choice);
    used += Number(choice !== '');
  }
  reader._writeToOutput(used ? `${text}\r\n\r\n` : text);
  reader._refreshLine();
}

module.exports = { cursorPosition, insert, moveBy, redraw, showChoices };
