// Turns what a terminal sends into `keypress` events.
const { clearTimeout, setTimeout } = require('native:node_timers');
const { StringDecoder } = require('../lib/string_decoder.js');

/** @typedef {{sequence: string, name: string | undefined, ctrl: boolean, meta: boolean, shift: boolean, code?: string}} Key */

const ESCAPE = '\x1b';
const ESCAPE_TIMEOUT = 500;
const [SHIFT, META, CTRL] = [1, 10, 4];

/** @param {string} text Pairs of a code and a name. @returns {Record<string, string | undefined>} */
const tableOf = (text) => Object.fromEntries(text.split(' ').map((pair) => pair.split('=')));

const BY_LETTER = tableOf('A=up B=down C=right D=left E=clear F=end H=home P=f1 Q=f2 R=f3 S=f4');
const BY_NUMBER = tableOf(
  '1=home 2=insert 3=delete 4=end 5=pageup 6=pagedown 7=home 8=end 11=f1 12=f2 13=f3 14=f4 15=f5 17=f6 18=f7 19=f8 ' +
    '20=f9 21=f10 23=f11 24=f12 200=paste-start 201=paste-end',
);
/** @type {Record<string, string | undefined>} */
const PLAIN = { '\r': 'return', '\n': 'enter', '\t': 'tab', '\b': 'backspace', '\x7f': 'backspace', ' ': 'space' };

/* eslint-disable no-control-regex */
const KEY = /(\x1b\x1b?)(?:(O|\[\[?)(\d{0,3})(?:;(\d?))?([^]))|(\x1b{0,2})([^])/uy;
const UNFINISHED = /\x1b\x1b?(?:(?:O|\[\[?)\d{0,3}(?:;\d?)?)?$/y;
/* eslint-enable no-control-regex */

/** Fills in a key from a sequence such as `ESC [ 1 ; 5 A`. @param {Key} key @param {string[]} parts */
function readSequence(key, [opening, number, modifier, last]) {
  const numbered = '~$^'.includes(last);
  const counts = numbered || number.length > 1;
  const bits = Number(modifier || (!counts && number) || 1) - 1;
  const lower = /[a-e]/.test(last);
  key.code = opening + (counts ? number : '') + last;
  key.meta = (bits & META) !== 0;
  // rxvt has its own marks for Shift and Ctrl.
  key.shift = (bits & SHIFT) !== 0 || last === '$' || last === 'Z' || (lower && opening === '[');
  key.ctrl = (bits & CTRL) !== 0 || last === '^' || (lower && opening === 'O');
  if (numbered) key.name = BY_NUMBER[number];
  else if (opening === '[[') key.name = /[A-E]/.test(last) ? `f${last.charCodeAt(0) - 64}` : undefined;
  else key.name = last === 'Z' ? 'tab' : BY_LETTER[lower ? last.toUpperCase() : last];
  key.name ??= 'undefined';
}

/** @param {Key} key @param {string} character */
function readCharacter(key, character) {
  if (character === ESCAPE) Object.assign(key, { name: 'escape', meta: true });
  else if (PLAIN[character]) key.name = PLAIN[character];
  else if (character <= '\x1a')
    Object.assign(key, { name: String.fromCharCode(character.charCodeAt(0) + 96), ctrl: true });
  else if (/^[\da-z]$/i.test(character))
    Object.assign(key, { name: character.toLowerCase(), shift: /[A-Z]/.test(character) });
}

/** @type {WeakSet<object>} */
const decoded = new WeakSet();

/** @param {any} stream @param {any} [reader] An Interface, which is told whether a key came alone. */
function emitKeypressEvents(stream, reader = {}) {
  if (decoded.has(stream)) return;
  decoded.add(stream);
  const decoder = new StringDecoder('utf8');
  let held = '';
  /** @type {unknown} */
  let timer;

  /** @param {string} text @param {boolean} more Whether the rest of a sequence may follow. */
  function emitKeys(text, more) {
    held = '';
    for (let at = 0; at < text.length;) {
      KEY.lastIndex = UNFINISHED.lastIndex = at;
      if (more && UNFINISHED.test(text)) {
        held = text.slice(at);
        if (held.endsWith(ESCAPE))
          timer = setTimeout(() => emitKeys(held, false), reader.escapeCodeTimeout ?? ESCAPE_TIMEOUT);
        return;
      }
      const [sequence, escapes, ...parts] = /** @type {RegExpExecArray} */ (KEY.exec(text));
      /** @type {Key} */
      const key = { sequence, name: undefined, ctrl: false, meta: Boolean(parts[4]), shift: false };
      if (escapes) readSequence(key, parts);
      else readCharacter(key, parts[5]);
      at += sequence.length;
      // A pasted tab is text.
      reader.isCompletionEnabled = at === text.length;
      stream.emit('keypress', sequence[0] === ESCAPE ? undefined : sequence, key);
    }
  }

  /** @param {string | Uint8Array} chunk */
  function onData(chunk) {
    if (!stream.listenerCount('keypress'))
      return void stream.removeListener('data', onData).on('newListener', onListener);
    clearTimeout(timer);
    emitKeys(held + decoder.write(chunk), true);
  }

  /** @param {string} event */
  function onListener(event) {
    if (event === 'keypress') stream.removeListener('newListener', onListener).on('data', onData);
  }

  if (stream.listenerCount('keypress')) stream.on('data', onData);
  else stream.on('newListener', onListener);
}

module.exports = { emitKeypressEvents };
