// The page's small parts.
/* exported select, element, button, Rows */

/** @param {string} selector @param {ParentNode} [within] */
const select = (selector, within = document) => /** @type {HTMLElement} */ (within.querySelector(selector));

/** The program's text enters the page only here, as text. @param {string} tag */
function element(tag, textContent = '', className = '') {
  return Object.assign(document.createElement(tag), { textContent, className });
}

/** @param {string} text @param {() => void} onclick */
const button = (text, onclick) => Object.assign(element('button', text), { onclick });

/** A list of which only the rows in sight exist. */
class Rows {
  count = 0;
  #box;
  #make;

  /** @param {HTMLElement} box @param {(index: number) => HTMLElement} make */
  constructor(box, make) {
    this.#box = box;
    this.#make = make;
    box.append(element('div'));
    box.addEventListener('scroll', () => this.draw());
  }

  /** @param {number} [wanted] A row to bring into sight. */
  draw(wanted = -1) {
    const box = this.#box;
    const height = parseFloat(getComputedStyle(box).getPropertyValue('--row'));
    const sheet = select('div', box);
    sheet.style.height = `${this.count * height}px`;
    const top = wanted * height;
    if (wanted >= 0 && (top < box.scrollTop || top + height > box.scrollTop + box.clientHeight)) {
      box.scrollTop = top - (box.clientHeight - height) / 2;
    }
    const first = Math.floor(box.scrollTop / height);
    const length = Math.min(this.count - first, Math.ceil(box.clientHeight / height) + 1);
    const rows = Array.from({ length }, (_, i) => {
      const row = this.#make(first + i);
      row.classList.add('row');
      row.dataset.number ??= String(first + i + 1);
      row.style.top = `${(first + i) * height}px`;
      return row;
    });
    sheet.replaceChildren(...rows);
  }
}
