// A run's output, with its search.
/* global select, element, Rows, countUpTo, markOf */
/* exported ConsoleView */

const LONGEST_SHOWN_LINE = 5000;

/** @param {Piece} piece @param {number} at The step that is shown. */
function drawPiece({ text, look, stream, step }, at) {
  const span = element('span', text.slice(0, LONGEST_SHOWN_LINE), `${stream}${step > at ? ' later' : ''}`);
  const { color = '', background = '' } = look;
  const [ink, paper] = look.inverse ? [background, color || 'var(--ink)'] : [color, background];
  Object.assign(span.style, {
    color: paper ? 'var(--card)' : ink || (look.dim ? 'var(--faint)' : ''),
    background: paper,
    fontWeight: look.bold ? 'bold' : '',
    fontStyle: look.italic ? 'italic' : '',
    textDecoration: look.underline ? 'underline' : '',
  });
  return span;
}

class ConsoleView {
  /** The first line that differs from another mode's. @type {Line | undefined} */
  difference;
  #run;
  #rows;
  #at = 0;
  /** The numbers of the lines that match the search, if there is one. @type {number[] | undefined} */
  #matches;

  /** @param {HTMLElement} box @param {Run} run @param {(line: number) => void} pick */
  constructor(box, run, pick) {
    const { lines } = run.terminal;
    this.#run = run;
    this.#rows = new Rows(select('.console', box), (row) => {
      const number = this.#matches?.[row] ?? row;
      return Object.assign(this.#drawLine(number), { onclick: () => pick(number) });
    });
    this.#rows.count = lines.length;

    const search = /** @type {HTMLInputElement} */ (select('.search', box));
    search.oninput = () => {
      const wanted = search.value.toLowerCase();
      const matches = lines.flatMap(({ text }, i) => (text.toLowerCase().includes(wanted) ? [i] : []));
      this.#matches = wanted ? matches : undefined;
      this.#rows.count = matches.length;
      select('.found', box).textContent = wanted ? `${matches.length} found` : '';
      this.show(this.#at);
    };
    search.onkeydown = ({ key }) => {
      const next = this.#matches?.find((i) => lines[i].step > this.#at) ?? this.#matches?.[0];
      if (key === 'Enter' && next !== undefined) pick(next);
    };
  }

  /** @param {number} number */
  #drawLine(number) {
    const line = this.#run.terminal.lines[number];
    const row = element('div');
    row.append(...line.pieces.slice(0, LONGEST_SHOWN_LINE).map((piece) => drawPiece(piece, this.#at)));
    row.classList.toggle('future', line.step > this.#at);
    row.classList.toggle('current', line.step === this.#at || line.pieces.some(({ step }) => step === this.#at));
    row.classList.toggle('difference', line === this.difference);
    const opensStep = this.#run.terminal.lines[number - 1]?.step !== line.step;
    const mark = opensStep && markOf(this.#run.steps[line.step].running);
    Object.assign(row.dataset, { number: number + 1 }, mark && { mark });
    return row;
  }

  /** @param {number} at @param {number} [number] The line to bring into sight, if not the last one printed. */
  show(at, number = countUpTo(this.#run.terminal.lines, ({ step }) => step, at) - 1) {
    this.#at = at;
    this.#rows.draw(Math.max(0, this.#matches ? countUpTo(this.#matches, Number, number) - 1 : number));
  }
}
