// A source as its tokens, with the brackets paired, and edits that leave every line where it was.

const OPENER = /^[([{]$/;
const CLOSER = /^[)\]}]$/;
const NAME = /^[A-Za-z$_\x80-\uffff]/;
/** The rest of a template after a `}`, up to its end or its next `${`. */
const TEMPLATE_PART = /(?:[^`\\$]|\\[^]|\$(?!\{))*(`|\$\{)/y;
const ENDS_VALUE = /^(?:[\w$\x80-\uffff'"`#)\]}]|\.\d|\+\+|--)/;
const BEGINS_STATEMENT = /^(?:[\w$\x80-\uffff'"{]|\+\+|--|!$)/;
const WANTS_MORE = /^(?:new|typeof|void|delete|await|in|instanceof|extends|class|function|const|let|var|else|do)$/;

class Syntax {
  /** The closer of each opener, and the opener of each closer. @type {number[]} */
  partner = [];
  /** The opener that each token is inside of, or -1. @type {number[]} */
  parent = [];
  /** @type {[from: number, to: number, text: string][]} */
  #edits = [];

  /** @param {string} source @param {Tokens} tokens */
  constructor(source, tokens) {
    this.source = source;
    /** @type {string[]} */
    this.words = [];
    /** @type {number[]} */
    this.starts = [];
    /** @type {number[]} */
    const open = [];
    tokens.starts().forEach((start, i) => {
      if (start < 0 || start >= source.length) return;
      let word = tokens.at(i);
      const index = this.starts.push(start) - 1;
      if (CLOSER.test(word)) {
        const opener = /** @type {number} */ (open.pop());
        [this.partner[opener], this.partner[index]] = [index, opener];
        if (this.words[opener].endsWith('${')) {
          TEMPLATE_PART.lastIndex = start + 1;
          word += TEMPLATE_PART.exec(source)?.[0];
        }
      }
      this.words.push(word);
      this.parent.push(open.at(-1) ?? -1);
      if (OPENER.test(word) || word.endsWith('${')) open.push(index);
    });
  }

  /** @param {number} index */
  at(index) {
    return this.words[index] ?? '';
  }

  /** Whether these tokens come next. @param {number} index @param {string[]} expected */
  is(index, ...expected) {
    return expected.every((word, i) => this.words[index + i] === word);
  }

  /** Whether it is a word by itself, and no member's name. @param {number} index */
  isFree(index) {
    return this.at(index - 1) !== '.' && this.at(index - 1) !== '?.';
  }

  /** The token after this one, or after all that it opens. @param {number} index */
  after(index) {
    while (this.partner[index] > index) index = this.partner[index];
    return index + 1;
  }

  /** @param {number} index */
  endOf(index) {
    return this.starts[index] + this.words[index].length;
  }

  /** Whether a line break before this token stands for a semicolon. @param {number} index */
  followsBreak(index) {
    const [before, word] = [this.at(index - 1), this.at(index)];
    const gap = this.source.slice(this.endOf(index - 1), this.starts[index]);
    const endsValue = before === '/' ? /\S/.test(gap[0]) : ENDS_VALUE.test(before);
    const isKeyword = WANTS_MORE.test(before) && this.isFree(index - 1);
    const isBody = word === '{' && before === ')';
    if (!endsValue || isKeyword || isBody || word === 'in' || word === 'instanceof') return false;
    return BEGINS_STATEMENT.test(word) && gap.includes('\n');
  }

  /** The token after the expression that begins here, which has no comma at its top. @param {number} index */
  afterExpression(index) {
    const { parent, words } = this;
    const level = parent[index];
    do index = this.after(index);
    while (parent[index] === level && words[index] !== ',' && words[index] !== ';' && !this.followsBreak(index));
    return index;
  }

  /** Whether a statement of a block, or of the file, can begin here. @param {number} index */
  beginsStatement(index) {
    const block = this.parent[index];
    if (block >= 0 && (this.at(block) !== '{' || this.at(this.partner[block - 1] - 1) === 'switch')) return false;
    if (index === 0 || /^[;{}]$/.test(this.at(index - 1))) return true;
    const isBody = this.at(index - 1) === ')' && /^(?:if|for|while)$/.test(this.at(this.partner[index - 1] - 1));
    return !isBody && this.followsBreak(index);
  }

  /** The names that a declaration's pattern binds. @param {number} index @returns {string[]} */
  namesIn(index) {
    if (NAME.test(this.at(index))) return [this.at(index)];
    const names = [];
    for (let at = index + 1; at < this.partner[index]; at++) {
      if (this.at(at) === ',') continue;
      if (this.at(at) === '...') at++;
      if (this.at(index) === '{' && this.at(this.after(at)) === ':') at = this.after(at) + 1;
      names.push(...this.namesIn(at));
      at = this.after(at);
      if (this.at(at) === '=') at = this.afterExpression(at + 1);
    }
    return names;
  }

  /** The source from one token up to the end of another. @param {number} first @param {number} last */
  text(first, last) {
    return this.source.slice(this.starts[first], this.endOf(last));
  }

  /** Overwrites these tokens, and fills the rest of their place with spaces. @param {number} first @param {number} last */
  replace(first, last, text = '') {
    const blank = this.text(first, last).replace(/./g, ' ');
    const rest = blank.replace(new RegExp(`^ {0,${text.length}}`), '');
    this.#edits.push([this.starts[first], this.endOf(last), text + rest]);
  }

  /** @param {number} index @param {string} text */
  prepend(index, text) {
    this.#edits.push([this.starts[index], this.starts[index], text]);
  }

  /** @param {number} index @param {string} text */
  append(index, text) {
    this.#edits.push([this.endOf(index), this.endOf(index), text]);
  }

  /** The source with its edits. One that lies inside another is dropped. */
  toString() {
    let [text, done] = ['', 0];
    for (const [from, to, replacement] of this.#edits.sort((a, b) => a[0] - b[0] || a[1] - b[1])) {
      if (from < done) continue;
      text += this.source.slice(done, from) + replacement;
      done = to;
    }
    return text + this.source.slice(done);
  }
}

module.exports = { NAME, Syntax };
