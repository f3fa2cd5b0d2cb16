// V8's wire format for values, in which Node's "advanced" messages travel.

const VERSION = 15;

const code = (/** @type {string} */ character) => character.charCodeAt(0);

const TAG = {
  VERSION: 0xff,
  PADDING: 0,
  HOLE: code('-'),
  UNDEFINED: code('_'),
  NULL: code('0'),
  TRUE: code('T'),
  FALSE: code('F'),
  INT32: code('I'),
  UINT32: code('U'),
  DOUBLE: code('N'),
  BIGINT: code('Z'),
  UTF8: code('S'),
  LATIN1: code('"'),
  UTF16: code('c'),
  SEEN: code('^'),
  OBJECT: code('o'),
  OBJECT_END: code('{'),
  SPARSE: code('a'),
  SPARSE_END: code('@'),
  DENSE: code('A'),
  DENSE_END: code('$'),
  DATE: code('D'),
  TRUE_OBJECT: code('y'),
  FALSE_OBJECT: code('x'),
  NUMBER_OBJECT: code('n'),
  BIGINT_OBJECT: code('z'),
  STRING_OBJECT: code('s'),
  REGEXP: code('R'),
  MAP: code(';'),
  MAP_END: code(':'),
  SET: code("'"),
  SET_END: code(','),
  BUFFER: code('B'),
  RESIZABLE_BUFFER: code('~'),
  HOST: code('\\'),
  ERROR: code('r'),
};

/** What may follow TAG.ERROR. */
const ERROR_PART = { MESSAGE: code('m'), STACK: code('s'), CAUSE: code('c'), END: code('.') };
const ERROR_KINDS = new Map([
  [code('E'), EvalError],
  [code('R'), RangeError],
  [code('F'), ReferenceError],
  [code('S'), SyntaxError],
  [code('T'), TypeError],
  [code('U'), URIError],
]);

/** Each flag's place is its bit. */
const REGEXP_FLAGS = 'gimyusldv';

/** After TAG.HOST comes one of these: a view, by its place in VIEWS, or else any value. */
const HOST_VIEW = 0;
const VIEWS = (
  'Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array Uint32Array Float32Array Float64Array ' +
  'DataView Buffer BigInt64Array BigUint64Array Float16Array'
).split(' ');

module.exports = { ERROR_KINDS, ERROR_PART, HOST_VIEW, REGEXP_FLAGS, TAG, VERSION, VIEWS };
