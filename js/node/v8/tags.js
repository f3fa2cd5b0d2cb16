// The bytes that mark each kind of value in V8's serialization format, version 15. wire.h has the rest.
const code = (/** @type {string} */ character) => character.charCodeAt(0);

const TAG = {
  version: 0xff,
  bigint: code('Z'),
  date: code('D'),
  trueObject: code('y'),
  falseObject: code('x'),
  numberObject: code('n'),
  bigintObject: code('z'),
  stringObject: code('s'),
  regexp: code('R'),
  map: code(';'),
  mapEnd: code(':'),
  set: code("'"),
  setEnd: code(','),
  buffer: code('B'),
  resizable: code('~'),
  host: code('\\'),
  error: code('r'),
  message: code('m'),
  cause: code('c'),
  stack: code('s'),
  errorEnd: code('.'),
};

const VERSION = 15;

/** @type {Record<string, number | undefined>} */
const ERROR_TAGS = Object.setPrototypeOf(
  {
    EvalError: code('E'),
    RangeError: code('R'),
    ReferenceError: code('F'),
    SyntaxError: code('S'),
    TypeError: code('T'),
    URIError: code('U'),
  },
  null,
);

/** Each flag's place is its bit. */
const REGEXP_FLAGS = [...'gimyusldv'];

/** Node writes a view as a host object, which begins with its place here. */
const VIEWS = (
  'Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array Uint32Array Float32Array Float64Array ' +
  'DataView Buffer BigInt64Array BigUint64Array Float16Array'
).split(' ');

/** In a message of `child_process`, what comes before that place. Else any value follows. */
const HOST_VIEW = 0;

module.exports = { ERROR_TAGS, HOST_VIEW, REGEXP_FLAGS, TAG, VERSION, VIEWS };
