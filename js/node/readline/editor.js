// What each key does to the line of an Interface at a terminal.
const { writers } = require('./cursor.js');
const { emitKeypressEvents } = require('./keys.js');
const { insert, moveBy, showChoices } = require('./screen.js');

/** @typedef {Partial<import('./keys.js').Key>} Key */

const MAX_KILLED = 32;
const MAX_UNDONE = 2048;

/** How far the cursor is from the start of the character or word before it, and from the end of those after it. */
const reach = {
  /** @param {any} reader */
  left: ({ line, cursor }) => -Math.min(cursor, line.codePointAt(cursor - 2) > 0xffff ? 2 : 1),
  /** @param {any} reader */
  right: ({ line, cursor }) => Math.min(line.length - cursor, line.codePointAt(cursor) > 0xffff ? 2 : 1),
  /** @param {any} reader */
  wordLeft: ({ line, cursor }) => -lengthOf(/^\s*(?:[^\w\s]+|\w+)?/, [...line.slice(0, cursor)].reverse().join('')),
  /** @param {any} reader */
  wordRight: ({ line, cursor }) => lengthOf(/^(?:\s+|[^\w\s]+|\w+)?\s*/, line.slice(cursor)),
  /** @param {any} reader */
  start: ({ cursor }) => -cursor,
  /** @param {any} reader */
  end: ({ line, cursor }) => line.length - cursor,
};

/** @param {RegExp} pattern @param {string} text */
const lengthOf = (pattern, text) => pattern.exec(text)?.[0].length ?? 0;

/** @param {string[]} words */
const commonStart = (words) =>
  words.reduce((start, word) => {
    while (!word.startsWith(start)) start = start.slice(0, -1);
    return start;
  }, words[0] ?? '');

/** @type {Record<string, [string, (keyof typeof reach)?] | undefined>} */
const BINDINGS = {};
for (const [action, keys] of Object.entries({
  'move left': 'left C-b',
  'move right': 'right C-f',
  'move wordLeft': 'C-left M-b',
  'move wordRight': 'C-right M-f',
  'move start': 'home C-a',
  'move end': 'end C-e',
  'erase left': 'backspace C-h',
  'erase right': 'delete',
  'erase wordLeft': 'C-w C-backspace M-backspace',
  'erase wordRight': 'C-delete M-d M-delete',
  'kill start': 'C-u C-S-backspace',
  'kill end': 'C-k C-S-delete',
  older: 'up C-p',
  newer: 'down C-n',
  interrupt: 'C-c',
  endOfInput: 'C-d',
  suspend: 'C-z',
  clearScreen: 'C-l',
  yank: 'C-y',
  yankOlder: 'M-y',
  undo: '\x1f',
  redo: '\x1e',
  submit: 'return enter',
  tab: 'tab',
}))
  for (const key of keys.split(' ')) BINDINGS[key] = /** @type {any} */ (action.split(' '));

class Editor {
  /** The newest is first. @type {string[]} */
  #killed = [];
  #yanked = 0;
  /** @type {[string, number][]} */
  #undone = [];
  /** @type {[string, number][]} */
  #redone = [];
  /** What was typed before the history was opened; only lines that start so are shown. @type {string | undefined} */
  #sought;
  /** @type {string | undefined} */
  #lastAction;
  #returnAt = 0;

  /** @param {any} reader @param {(line: string) => void} accept @param {(key: string) => void} abort */
  constructor(reader, accept, abort) {
    this.reader = reader;
    this.accept = accept;
    this.abort = abort;
    const { input, output } = reader;
    const onKey = (/** @type {string} */ text, /** @type {Key} */ key) => reader._ttyWrite(text, key);
    const onResize = () => reader._refreshLine();
    emitKeypressEvents(input, reader);
    input.on('keypress', onKey);
    output?.on('resize', onResize);
    reader._setRawMode(true);
    reader.once('close', () => {
      input.removeListener('keypress', onKey);
      output?.removeListener('resize', onResize);
    });
  }

  /** @param {unknown} text @param {Key} key */
  press(text, key) {
    const { ctrl, meta, name, sequence, shift } = key;
    const prefix = ctrl ? (shift ? 'C-S-' : 'C-') : meta ? 'M-' : '';
    const [action, extent] = BINDINGS[prefix + (name ?? sequence)] ?? [];
    if (prefix || (action !== 'older' && action !== 'newer')) {
      if (this.#sought !== undefined && this.reader.historyIndex === this.reader.history.length)
        this.reader.historyIndex = -1;
      this.#sought = undefined;
    } else this.#sought ??= this.reader.line.slice(0, this.reader.cursor);
    if (action) /** @type {any} */ (this)[action](extent ? reach[extent](this.reader) : key);
    else if (!prefix && name !== 'escape' && text != null) this.#type(`${text}`);
    this.#lastAction = action;
  }

  /** @param {string} text */
  #type(text) {
    text.split(/\r\n|[\r\n\u2028\u2029]/).forEach((part, index) => {
      if (index) this.submit({});
      if (part) this.insert(part);
    });
  }

  #remember() {
    if (this.#undone.push([this.reader.line, this.reader.cursor]) > MAX_UNDONE) this.#undone.shift();
  }

  /** @param {string} line @param {number} cursor */
  #show(line, cursor) {
    Object.assign(this.reader, { line, cursor });
    this.reader._refreshLine();
  }

  /** @param {string} text */
  insert(text) {
    this.#remember();
    insert(this.reader, text);
  }

  /** @param {number} distance */
  move(distance) {
    moveBy(this.reader, distance);
  }

  /** @param {number} distance @returns {string} What was there. */
  erase(distance) {
    if (!distance) return '';
    const { cursor, line } = this.reader;
    const [from, to] = distance < 0 ? [cursor + distance, cursor] : [cursor, cursor + distance];
    this.#remember();
    this.#show(line.slice(0, from) + line.slice(to), from);
    return line.slice(from, to);
  }

  /** @param {number} distance */
  kill(distance) {
    const text = this.erase(distance);
    if (text && text !== this.#killed[0]) this.#killed = [text, ...this.#killed].slice(0, MAX_KILLED);
    this.#yanked = 0;
  }

  yank() {
    if (this.#killed.length) this.insert(this.#killed[this.#yanked]);
  }

  yankOlder() {
    if (!this.#lastAction?.startsWith('yank') || this.#killed.length < 2) return;
    this.erase(-this.#killed[this.#yanked].length);
    this.#yanked = (this.#yanked + 1) % this.#killed.length;
    this.yank();
  }

  /** @param {[string, number][]} from @param {[string, number][]} to */
  #restore(from, to) {
    const state = from.pop();
    if (!state) return;
    to.push([this.reader.line, this.reader.cursor]);
    this.#show(...state);
  }

  undo() {
    this.#restore(this.#undone, this.#redone);
  }

  redo() {
    this.#restore(this.#redone, this.#undone);
  }

  /** @param {1 | -1} step */
  #browse(step) {
    const { history, historyIndex, line } = this.reader;
    const sought = this.#sought ?? '';
    let index = historyIndex + step;
    if (index < -1 || index > history.length || !history.length) return;
    while (index in history && (!history[index].startsWith(sought) || history[index] === line)) index += step;
    this.#remember();
    this.reader.historyIndex = index;
    this.#show(history[index] ?? sought, (history[index] ?? sought).length);
  }

  older() {
    this.#browse(1);
  }

  newer() {
    this.#browse(-1);
  }

  /** @param {Key} key */
  submit({ name }) {
    const { reader } = this;
    const endsPair =
      name === 'enter' && this.#lastAction === 'submit' && Date.now() - this.#returnAt <= reader.crlfDelay;
    this.#returnAt = name === 'return' ? Date.now() : 0;
    if (endsPair) return;
    const { history, historySize, line } = reader;
    if (historySize && line.trim()) {
      if (history[0] !== line) {
        if (reader.removeHistoryDuplicates && history.includes(line)) history.splice(history.indexOf(line), 1);
        if (history.unshift(line) > historySize) history.pop();
      }
      reader.historyIndex = -1;
      reader.emit('history', history);
    }
    [this.#undone, this.#redone] = [[], []];
    reader.clearLine();
    this.accept(line);
  }

  interrupt() {
    if (!this.reader.emit('SIGINT')) this.abort('Ctrl+C');
  }

  endOfInput() {
    if (this.reader.line) this.erase(reach.right(this.reader));
    else this.abort('Ctrl+D');
  }

  suspend() {
    const { reader } = this;
    if (reader.emit('SIGTSTP')) return;
    const native = require('native:process');
    reader._setRawMode(false);
    // This returns when the process has been continued.
    native.kill(native.ids()[0], require('../os/constants.js').signals.SIGTSTP);
    if (!reader.paused) {
      reader.pause();
      reader.emit('SIGCONT');
    }
    reader._setRawMode(true);
    reader._refreshLine();
  }

  clearScreen() {
    writers.cursorTo(this.reader.output, 0, 0);
    writers.clearScreenDown(this.reader.output);
    this.reader._refreshLine();
  }

  /** The first tab adds what all completions share, and a second lists them. */
  tab() {
    const { reader } = this;
    if (!reader.completer || !reader.isCompletionEnabled) return this.insert('\t');
    const lists = this.#lastAction === 'tab';
    reader.pause();
    reader.completer(reader.line.slice(0, reader.cursor), (/** @type {unknown} */ error, /** @type {any} */ result) => {
      if (reader.closed) return;
      reader.resume();
      if (error)
        return reader._writeToOutput(
          `Tab completion error: ${require('../../format/inspect/inspect.js').inspect(error)}`,
        );
      const [choices, typed] = result;
      if (!choices?.length) return;
      const start = commonStart(choices.filter(Boolean));
      if (start.startsWith(typed) && start.length > typed.length) this.insert(start.slice(typed.length));
      else if (!typed.startsWith(start)) {
        const before = reader.line.slice(0, reader.cursor - typed.length) + start;
        this.#show(before + reader.line.slice(reader.cursor), before.length);
      } else if (lists) showChoices(reader, choices);
    });
  }
}

module.exports = { Editor };
