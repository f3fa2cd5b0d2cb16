// What a terminal would show of a program's output: its lines, in their colours.
/* exported Terminal */

/**
 * @typedef {{color?: string, background?: string, bold?: boolean, dim?: boolean, italic?: boolean,
 *   underline?: boolean, inverse?: boolean}} Look
 * @typedef {{text: string, look: Look, stream: string, step: number}} Piece
 * @typedef {{pieces: Piece[], text: string, step: number}} Line `step` is the one that began it.
 */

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

/** @param {Piece[]} pieces @param {number} from @param {number} to Columns. */
function slicePieces(pieces, from, to) {
  let end = 0;
  return pieces.flatMap((piece) => {
    const start = end;
    end += piece.text.length;
    const text = piece.text.slice(Math.max(0, from - start), Math.max(0, to - start));
    return text ? [{ ...piece, text }] : [];
  });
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
    if (!this.#open) this.lines.push((this.#open = { pieces: [], text: '', step }));
    return this.#open;
  }

  /** @param {Line} line @param {Piece[]} pieces */
  #replace(line, pieces) {
    Object.assign(line, { pieces, text: pieces.map(({ text }) => text).join('') });
  }

  /** @param {string} written @param {string} stream @param {number} step */
  #put(written, stream, step) {
    if (!written) return;
    const line = this.#line(step);
    const start = Math.min(this.#column, line.text.length);
    const text = ' '.repeat(Math.min(this.#column - start, 1000)) + written;
    const piece = { text, look: this.#look, stream, step };
    this.#column = start + text.length;
    if (start === line.text.length) {
      line.pieces.push(piece);
      line.text += text;
    } else {
      const { pieces } = line;
      this.#replace(line, [...slicePieces(pieces, 0, start), piece, ...slicePieces(pieces, this.#column, Infinity)]);
    }
  }

  /** @param {string} command @param {number[]} numbers */
  #obey(command, numbers) {
    const count = numbers[0] || 1;
    if (command === 'm') this.#look = restyle(this.#look, numbers);
    else if (command === '\r' || command === 'G') this.#column = count - 1;
    else if (command === '\b' || command === 'D') this.#column = Math.max(0, this.#column - count);
    else if (command === 'C') this.#column += count;
    else if (command === 'K' && this.#open)
      this.#replace(this.#open, numbers[0] ? [] : slicePieces(this.#open.pieces, 0, this.#column));
  }
}
