// What a terminal would show of a program's output: its lines, in their colours.
/* exported Terminal, CONTROL */

/**
 * @typedef {{color?: string, background?: string, bold?: boolean, dim?: boolean, italic?: boolean,
 *   underline?: boolean, inverse?: boolean}} Look
 * @typedef {{text: string, look: Look, stream: string, step: number}} Piece
 */

const WIDEST_GAP = 1000; // columns that the cursor can skip past a line's end

/* eslint-disable no-control-regex */
const CONTROL =
  /[\n\r\b]|\x1b\[([0-?]*)[ -/]*([@-~])|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b[ -/]*[0-~]|[\0-\x07\v\f\x0e-\x1f]/g;
const UNFINISHED = /\x1b(?:\[[0-?]{0,64})?$/;
/* eslint-enable no-control-regex */

/** @type {Record<number, Look>} */
const LOOKS = {
  1: { bold: true },
  2: { dim: true },
  3: { italic: true },
  4: { underline: true },
  7: { inverse: true },
  22: { bold: false, dim: false },
  23: { italic: false },
  24: { underline: false },
  27: { inverse: false },
  39: { color: undefined },
  49: { background: undefined },
};

/** One of xterm's 256 colours. The page's theme chooses the first sixteen. @param {number} number */
function paletteColor(number) {
  if (number < 16) return `var(--ansi-${number % 8})`;
  const level = (/** @type {number} */ n) => (n % 6 ? 55 + 40 * (n % 6) : 0);
  const cube = [36, 6, 1].map((place) => level(Math.floor((number - 16) / place)));
  return `rgb(${number < 232 ? cube : Array(3).fill(8 + 10 * (number - 232))})`;
}

/** @param {Look} look @param {number[]} codes Of one SGR sequence. */
function restyle(look, codes) {
  for (let code; (code = codes.shift()) !== undefined;) {
    const side = (code >= 40 && code < 50) || code >= 100 ? 'background' : 'color';
    if (code === 0) look = {};
    else if (code in LOOKS) look = { ...look, ...LOOKS[code] };
    else if (code === 38 || code === 48)
      look = { ...look, [side]: codes.shift() === 5 ? paletteColor(codes.shift() ?? 0) : `rgb(${codes.splice(0, 3)})` };
    else if ([3, 4, 9, 10].includes(Math.floor(code / 10))) look = { ...look, [side]: paletteColor(code % 10) };
  }
  return look;
}

class Line {
  /** @type {Piece[]} */
  pieces = [];
  width = 0;

  /** @param {number} step The one that began it. */
  constructor(step) {
    this.step = step;
  }

  get text() {
    return this.pieces.map(({ text }) => text).join('');
  }

  /** Removes and returns what stands from this column on, at a cost in proportion to that. @param {number} column */
  cut(column) {
    const removed = [];
    while (this.width > column) {
      const piece = /** @type {Piece} */ (this.pieces.pop());
      this.width -= piece.text.length;
      const kept = Math.max(0, column - this.width);
      if (kept) this.#append({ ...piece, text: piece.text.slice(0, kept) });
      removed.push({ ...piece, text: piece.text.slice(kept) });
    }
    return removed.reverse();
  }

  /** Writes over what stands there. @param {number} column At most the width. @param {Piece} piece */
  overwrite(column, piece) {
    const after = this.cut(column + piece.text.length);
    this.cut(column);
    for (const each of [piece, ...after]) this.#append(each);
  }

  /** @param {Piece} piece */
  #append(piece) {
    this.pieces.push(piece);
    this.width += piece.text.length;
  }
}

/** The cursor moves within its line only. */
class Terminal {
  /** @type {Line[]} */
  lines = [];
  /** For each newline of stdout, the step that wrote it and the line that it ended. @type {[number, Line][]} */
  stdoutLines = [];
  /** @type {Line | undefined} */
  #open;
  /** @type {Look} */
  #look = {};
  #column = 0;
  #held = '';

  /** @param {string} written @param {string} stream @param {number} step */
  write(written, stream, step) {
    let text = this.#held + written;
    this.#held = UNFINISHED.exec(text.slice(-70))?.[0] ?? '';
    text = text.slice(0, text.length - this.#held.length);
    let at = 0;
    for (const { 0: control, 1: parameters, 2: command, index } of text.matchAll(CONTROL)) {
      this.#put(text.slice(at, index), stream, step);
      at = index + control.length;
      if (control === '\n') {
        const line = this.#line(step);
        if (stream === 'stdout') this.stdoutLines.push([step, line]);
        [this.#open, this.#column] = [undefined, 0];
      } else this.#obey(command ?? control, (parameters ?? '').split(/[;:]/).map(Number));
    }
    this.#put(text.slice(at), stream, step);
  }

  /** @param {number} step */
  #line(step) {
    if (!this.#open) this.lines.push((this.#open = new Line(step)));
    return this.#open;
  }

  /** @param {string} written @param {string} stream @param {number} step */
  #put(written, stream, step) {
    if (!written) return;
    const line = this.#line(step);
    const start = Math.min(this.#column, line.width);
    const text = ' '.repeat(Math.min(this.#column - start, WIDEST_GAP)) + written;
    line.overwrite(start, { text, look: this.#look, stream, step });
    this.#column = start + text.length;
  }

  /** @param {Line} line @param {number} part 0 from the cursor on, 1 up to and with it, and 2 all. */
  #erase(line, part) {
    if (part === 1 && this.#column + 1 < line.width)
      line.overwrite(0, { ...line.pieces[0], text: ' '.repeat(this.#column + 1), look: {} });
    else line.cut(part ? 0 : this.#column);
  }

  /** @param {string} command @param {number[]} numbers */
  #obey(command, numbers) {
    const count = numbers[0] || 1;
    if (command === 'm') this.#look = restyle(this.#look, numbers);
    else if (command === '\r' || command === 'G') this.#column = count - 1;
    else if (command === '\b' || command === 'D') this.#column = Math.max(0, this.#column - count);
    else if (command === 'C') this.#column += count;
    else if (command === 'K' && this.#open) this.#erase(this.#open, numbers[0]);
  }
}
