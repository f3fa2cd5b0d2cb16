// readline.Interface: the lines of a stream. At a terminal, editor.js takes the keys.
const { nextTick } = require('native:schedule');
const { abortError, codedError, invalidArgValue } = require('../../format/errors.js');
const { validateAbortSignal, validateArray, validateNumber, validateUint32 } = require('../../format/validate.js');
const EventEmitter = require('../lib/events.js');
const { StringDecoder } = require('../lib/string_decoder.js');
const { onAbort } = require('../stream/finished.js');
const { defineAccessors, inherit } = require('../stream/inherit.js');

const STATE = Symbol('state');
const OTHER_LINE_ENDS = ['\r\n', '\r', '\u2028', '\u2029'];
const OTHER_LAST_BYTES = [0x0d, 0xa8, 0xa9];
const hasByte = Uint8Array.prototype.includes;
const MAX_WAITING_LINES = 1024;
const MIN_CRLF_DELAY = 100;

const screen = () => require('./screen.js');

/** @param {any} reader */
function checkOpen(reader) {
  if (reader.closed) throw codedError(Error, 'ERR_USE_AFTER_CLOSE', 'readline was closed');
}

/** Returns its callback. @param {any} reader @returns {((line: string) => void) | undefined} */
function withdrawQuestion(reader) {
  const { question } = reader[STATE];
  reader[STATE].question = undefined;
  if (question) reader.setPrompt(question.formerPrompt);
  question?.forgetSignal();
  return question?.answer;
}

/** @param {any} reader @param {string | Uint8Array} chunk */
function feed(reader, chunk) {
  const state = reader[STATE];
  let text = state.decoder.write(chunk);
  if (text === '') return;
  // A CR LF may be cut in two.
  if (text[0] === '\n' && state.returnAt && Date.now() - state.returnAt <= reader.crlfDelay) text = text.slice(1);
  state.returnAt = text.endsWith('\r') ? Date.now() : 0;
  // The engine searches bytes many times faster than text, and text faster than with a pattern.
  if (typeof chunk === 'string' || OTHER_LAST_BYTES.some((byte) => hasByte.call(chunk, byte)))
    for (const end of OTHER_LINE_ENDS) text = text.replaceAll(end, '\n');
  const lines = text.split('\n');
  lines[0] = state.partial + lines[0];
  state.partial = lines.pop();
  for (const line of lines) accept(reader, line);
}

/** @param {any} reader @param {string} line */
function accept(reader, line) {
  if (reader[STATE].question) withdrawQuestion(reader)?.(line);
  else reader.emit('line', line);
}

/** Gives a completer that returns its answer, or a promise of that, a callback. @param {any} completer */
function withCallback(completer) {
  if (completer === undefined) return undefined;
  if (typeof completer !== 'function') throw invalidArgValue('completer', completer);
  if (completer.length === 2) return completer;
  return (/** @type {string} */ line, /** @type {(error: unknown, result?: unknown) => void} */ done) => {
    const result = completer(line);
    if (result?.then) result.then((/** @type {unknown} */ value) => done(null, value), done);
    else done(null, result);
  };
}

/** The public fields that line editing uses. @param {Record<string, any>} options */
function editingFields({ completer, escapeCodeTimeout = 500, history = [], historySize = 30, tabSize = 8, ...rest }) {
  validateUint32(tabSize, 'tabSize', true);
  validateArray(history, 'history');
  validateNumber(historySize, 'historySize', 0);
  if (!Number.isFinite(escapeCodeTimeout)) throw invalidArgValue('input.escapeCodeTimeout', escapeCodeTimeout);
  return {
    completer: withCallback(completer),
    cursor: 0,
    escapeCodeTimeout,
    history,
    historyIndex: -1,
    historySize,
    isCompletionEnabled: true,
    removeHistoryDuplicates: Boolean(rest.removeHistoryDuplicates),
    tabSize,
  };
}

/** Ctrl+C and Ctrl+D also reject a promised answer. @param {any} reader */
function startEditing(reader) {
  /** @param {string} key */
  function abort(key) {
    const aborted = reader[STATE].question?.aborted;
    reader.close();
    aborted?.(Object.assign(abortError(), { message: `Aborted with ${key}` }));
  }
  reader[STATE].editor = new (require('./editor.js').Editor)(reader, (line) => accept(reader, line), abort);
}

/** @this {any} @param {any} input @param {any[]} rest The output, the completer and `terminal`. @returns {any} */
function Interface(input, ...rest) {
  if (!(this instanceof Interface)) return Reflect.construct(Interface, [input, ...rest]);
  const reader = /** @type {any} */ (this);
  const options = input?.input ? input : { input, output: rest[0], completer: rest[1], terminal: rest[2] };
  const { prompt = '> ', crlfDelay = 0, signal } = options;
  validateAbortSignal(signal, 'options.signal');
  Reflect.apply(EventEmitter, reader, []);
  const terminal = Boolean(options.terminal ?? options.output?.isTTY);
  Object.assign(reader, { input: options.input, output: options.output, line: '', terminal }, editingFields(options));
  reader.crlfDelay = Math.max(MIN_CRLF_DELAY, crlfDelay);
  const state = { decoder: new StringDecoder('utf8'), partial: '', returnAt: 0, prompt };
  Object.defineProperty(reader, STATE, { value: state });

  const listeners = Object.entries({
    ...(!terminal && { data: (/** @type {string} */ chunk) => feed(reader, chunk) }),
    error: (/** @type {unknown} */ error) => reader.emit('error', error),
    end() {
      const last = terminal ? reader.line : state.partial;
      if (last) reader.emit('line', last);
      reader.close();
    },
  });
  for (const [event, listener] of listeners) reader.input.on(event, listener);
  reader.once('close', () => listeners.forEach(([event, listener]) => reader.input.removeListener(event, listener)));
  if (terminal) startEditing(reader);
  if (signal?.aborted) nextTick(() => reader.close());
  else if (signal)
    reader.once(
      'close',
      onAbort(signal, () => reader.close()),
    );
  reader.input.resume();
}

/**
 * @param {any} reader
 * @param {string} query
 * @param {any} signal
 * @param {(line: string) => void} answer
 * @param {(error: Error) => void} [aborted]
 */
function ask(reader, query, signal, answer, aborted) {
  validateAbortSignal(signal, 'options.signal');
  if (signal?.aborted) return aborted?.(abortError(signal.reason));
  checkOpen(reader);
  if (!reader[STATE].question) {
    const forgetSignal = onAbort(signal, () => {
      withdrawQuestion(reader);
      reader.clearLine();
      aborted?.(abortError(signal.reason));
    });
    reader[STATE].question = { answer, aborted, forgetSignal, formerPrompt: reader.getPrompt() };
    reader.setPrompt(query);
  }
  reader.prompt();
}

/** @this {any} @param {string} query @param {{signal?: unknown}} [options] */
function promisedQuestion(query, options) {
  return new Promise((resolve, reject) => ask(this, query, options?.signal, resolve, reject));
}

inherit(Interface, EventEmitter, {
  getPrompt() {
    return this[STATE].prompt;
  },
  setPrompt(prompt) {
    this[STATE].prompt = prompt;
  },
  prompt(keepsCursor) {
    if (this.paused) this.resume();
    if (!this.terminal || require('../process/env.js').env.TERM === 'dumb')
      return this._writeToOutput(this[STATE].prompt);
    if (!keepsCursor) this.cursor = 0;
    this._refreshLine();
  },
  getCursorPos() {
    return screen().cursorPosition(this);
  },
  /** Leaves the line on the screen, and starts another. */
  clearLine() {
    if (this.line) this._moveCursor(Infinity);
    this._writeToOutput('\r\n');
    Object.assign(this, { line: '', cursor: 0, prevRows: 0 });
  },
  // Packages call and replace these, as to hide a password.
  _writeToOutput(text) {
    this.output?.write(text);
  },
  _refreshLine() {
    screen().redraw(this);
  },
  _moveCursor(distance) {
    screen().moveBy(this, distance);
  },
  _insertString(text) {
    screen().insert(this, text);
  },
  _ttyWrite(text, key) {
    this[STATE].editor.press(text, key ?? {});
  },
  _setRawMode(raw) {
    const was = this.input.isRaw;
    this.input.setRawMode?.(raw);
    return was;
  },
  question(query, options, callback) {
    const answer = typeof options === 'function' ? options : callback;
    if (typeof answer === 'function') ask(this, query, options?.signal, answer);
  },
  /** As if it had come from the input. */
  write(data, key) {
    checkOpen(this);
    if (this.paused) this.resume();
    if (this.terminal) this._ttyWrite(data, key);
    else if (data !== undefined) feed(this, data);
  },
  pause() {
    checkOpen(this);
    if (this.paused) return undefined;
    this.input.pause();
    this.paused = true;
    this.emit('pause');
    return this;
  },
  resume() {
    checkOpen(this);
    if (!this.paused) return undefined;
    this.input.resume();
    this.paused = false;
    this.emit('resume');
    return this;
  },
  close() {
    if (this.closed) return;
    this.pause();
    if (this.terminal) this._setRawMode(false);
    this.closed = true;
    this.emit('close');
  },
  [Reflect.get(Symbol, 'dispose')]() {
    this.close();
  },
  [Symbol.asyncIterator]() {
    const options = { close: ['close'], highWaterMark: MAX_WAITING_LINES };
    return (this[STATE].lines ??= require('../events/waiting.js').on(this, 'line', options, true));
  },
});
defineAccessors(
  Interface.prototype,
  { columns: (reader) => reader.output?.columns || Infinity, _prompt: (reader) => reader[STATE].prompt },
  { _prompt: (reader, prompt) => (reader[STATE].prompt = prompt) },
);
Reflect.get(Interface.prototype, 'question')[Symbol.for('nodejs.util.promisify.custom')] = promisedQuestion;

module.exports = { Interface, promisedQuestion };
