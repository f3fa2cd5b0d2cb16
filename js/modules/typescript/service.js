// One transform by `esbuild --service`, which takes and gives packets of tagged values.
const codec = require('native:codec');
const esbuild = require('native:esbuild');

/** @typedef {{text: string, location: {line: number, column: number, lineText: string} | null}} Problem */
/** @typedef {{code: string, map: string, errors: Problem[]}} Answer */

const [NULL, BOOLEAN, NUMBER, STRING, BYTES, ARRAY, OBJECT] = [0, 1, 2, 3, 4, 5, 6];
const UTF8 = 0;

/** @type {Map<string, string>} */
const versions = new Map();

/** @param {string} text */
const bytesOf = (text) => new Uint8Array(codec.encode(text, UTF8));

/** @param {object} request */
function encode(request) {
  /** @type {(Uint8Array | number[])[]} */
  const parts = [];
  const number = (/** @type {number} */ n) => parts.push([n & 255, (n >> 8) & 255, (n >> 16) & 255, n >>> 24]);
  const sized = (/** @type {Uint8Array} */ bytes) => number(bytes.length) && parts.push(bytes);
  /** @param {any} value */
  function add(value) {
    if (typeof value === 'boolean') parts.push([BOOLEAN, Number(value)]);
    else if (typeof value === 'string') parts.push([STRING]) && sized(bytesOf(value));
    else if (value instanceof Uint8Array) parts.push([BYTES]) && sized(value);
    else {
      const entries = Object.entries(value);
      parts.push([Array.isArray(value) ? ARRAY : OBJECT]);
      number(entries.length);
      for (const [key, item] of entries) {
        if (!Array.isArray(value)) sized(bytesOf(key));
        add(item);
      }
    }
  }
  number(0); // The request's id. Only one is ever under way.
  add(request);
  const packet = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let at = 0;
  for (const part of parts) {
    packet.set(part, at);
    at += part.length;
  }
  return packet;
}

/** @param {Uint8Array} packet */
function decode(packet) {
  const view = new DataView(packet.buffer);
  let at = 0;
  const number = () => view.getInt32((at += 4) - 4, true);
  const text = () => {
    const size = number();
    return codec.decode(packet, UTF8, at, (at += size));
  };
  /** @returns {any} */
  function value() {
    const tag = view.getUint8(at++);
    if (tag === NULL) return null;
    if (tag === BOOLEAN) return view.getUint8(at++) !== 0;
    if (tag === NUMBER) return number();
    if (tag === STRING || tag === BYTES) return text();
    const length = number();
    if (tag === ARRAY) return Array.from({ length }, value);
    return Object.fromEntries(Array.from({ length }, () => [text(), value()]));
  }
  number();
  return value();
}

/** Such as `0.17.0`. @param {string} program */
function versionOf(program) {
  let version = versions.get(program);
  if (version === undefined) {
    version = esbuild.version(program).trim();
    if (!/^\d+\.\d+\.\d+$/.test(version)) throw new Error(`${program} is not a working esbuild: ${version}`);
    versions.set(program, version);
  }
  return version;
}

/** @param {string} program @param {Uint8Array} request */
function exchange(program, request) {
  try {
    return esbuild.ask(program, versionOf(program), request);
  } catch (cause) {
    if (!['EPIPE', 'ECONNRESET'].includes(Object(cause).code)) throw cause;
    throw new Error(`${program} ended without an answer, perhaps for lack of memory`, { cause });
  }
}

/** @param {string} program @param {string[]} flags @param {string} source @returns {Answer} */
function ask(program, flags, source) {
  const request = encode({ command: 'transform', flags, inputFS: false, input: bytesOf(source) });
  const answer = decode(exchange(program, request));
  if (answer.error) throw new Error(`esbuild ${versionOf(program)}: ${answer.error}`);
  return answer;
}

/** How many UTF-16 units come before a problem, whose column is in bytes. @param {NonNullable<Problem['location']>} location */
const columnOf = ({ lineText, column }) => codec.decode(bytesOf(lineText), UTF8, 0, column).length;

module.exports = { ask, columnOf, versionOf };
