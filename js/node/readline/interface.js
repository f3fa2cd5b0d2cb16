// readline.Interface: the lines of a stream. At a terminal, the terminal itself does the echoing and editing.
const { nextTick } = require('native:schedule');
const { abortError, codedError } = require('../../format/errors.js');
const { validateAbortSignal } = require('../../format/validate.js');
const EventEmitter = require('../lib/events.js');
const { StringDecoder } = require('../lib/string_decoder.js');
const { onAbort } = require('../stream/finished.js');
const { inherit } = require('../stream/inherit.js');

const STATE = Symbol('state');
const OTHER_LINE_ENDS = ['\r\n', '\r', '\u2028', '\u2029'];
const OTHER_LAST_BYTES = [0x0d, 0xa8, 0xa9];
const hasByte = Uint8Array.prototype.includes;
const MAX_WAITING_LINES = 1024;
const MIN_CRLF_DELAY = 100;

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
  for (const line of lines) {
    if (state.question) withdrawQuestion(reader)?.(line);
    else reader.emit('line', line);
  }
}

/** @this {any} @param {any} input @param {any} [output] @returns {any} */
function Interface(input, output) {
  if (!(this instanceof Interface)) return Reflect.construct(Interface, [input, output]);
  const reader = /** @type {any} */ (this);
  const options = input?.input ? input : { input, output };
  const { prompt = '> ', crlfDelay = 0, signal } = options;
  validateAbortSignal(signal, 'options.signal');
  Reflect.apply(EventEmitter, reader, []);
  Object.assign(reader, { input: options.input, output: options.output, line: '', terminal: false });
  reader.crlfDelay = Math.max(MIN_CRLF_DELAY, crlfDelay);
  const state = { decoder: new StringDecoder('utf8'), partial: '', returnAt: 0, prompt };
  Object.defineProperty(reader, STATE, { value: state });

  const listeners = Object.entries({
    data: (/** @type {string} */ chunk) => feed(reader, chunk),
    error: (/** @type {unknown} */ error) => reader.emit('error', error),
    end() {
      if (state.partial) reader.emit('line', state.partial);
      reader.close();
    },
  });
  for (const [event, listener] of listeners) reader.input.on(event, listener);
  reader.once('close', () => listeners.forEach(([event, listener]) => reader.input.removeListener(event, listener)));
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
      reader.output?.write('\r\n');
      aborted?.(abortError(signal.reason));
    });
    reader[STATE].question = { answer, forgetSignal, formerPrompt: reader.getPrompt() };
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
  prompt() {
    if (this.paused) this.resume();
    this.output?.write(this[STATE].prompt);
  },
  question(query, options, callback) {
    const answer = typeof options === 'function' ? options : callback;
    if (typeof answer === 'function') ask(this, query, options?.signal, answer);
  },
  /** As if it had come from the input. */
  write(data) {
    checkOpen(this);
    if (this.paused) this.resume();
    if (data !== undefined) feed(this, data);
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
Reflect.get(Interface.prototype, 'question')[Symbol.for('nodejs.util.promisify.custom')] = promisedQuestion;

module.exports = { Interface, promisedQuestion };
