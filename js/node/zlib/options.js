// The kinds of zlib's streams, and how their options become a codec.
const native = require('native:compression');
const { codedError, invalidArgType, outOfRange } = require('../../format/errors.js');
const { brandOf } = require('../../format/inspect/brands.js');
const { validateBoolean, validateInteger, validateNumber } = require('../../format/validate.js');
const { openError } = require('../../webapi/compression/failures.js');
const { kMaxLength } = require('../lib/buffer.js');
const { constants } = require('./constants.js');

/**
 * @typedef {object} Family
 * @property {number} finish The values of `flush` that end a stream, that flush() means, and the last.
 * @property {number} fullFlush
 * @property {number} maxFlush
 * @property {string} [name] As errors call one that has `params`.
 *
 * @typedef {{format: number, encodes: boolean, family: Family, maxParameter?: number}} Kind
 * @typedef {Record<string, any>} Options
 */

/** @type {Record<string, Family>} */
const FAMILIES = {
  zlib: { finish: constants.Z_FINISH, fullFlush: constants.Z_FULL_FLUSH, maxFlush: constants.Z_BLOCK },
  brotli: {
    finish: constants.BROTLI_OPERATION_FINISH,
    fullFlush: constants.BROTLI_OPERATION_FLUSH,
    maxFlush: constants.BROTLI_OPERATION_EMIT_METADATA,
    name: 'Brotli',
  },
  zstd: {
    finish: constants.ZSTD_e_end,
    fullFlush: constants.ZSTD_e_flush,
    maxFlush: constants.ZSTD_e_end,
    name: 'zstd',
  },
};

const { zlib, brotli, zstd } = FAMILIES;

/** By the name of the class. @type {Record<string, Kind>} */
const KINDS = {
  Deflate: { format: native.ZLIB, encodes: true, family: zlib },
  Inflate: { format: native.ZLIB, encodes: false, family: zlib },
  Gzip: { format: native.GZIP, encodes: true, family: zlib },
  Gunzip: { format: native.GZIP, encodes: false, family: zlib },
  DeflateRaw: { format: native.RAW, encodes: true, family: zlib },
  InflateRaw: { format: native.RAW, encodes: false, family: zlib },
  Unzip: { format: native.EITHER, encodes: false, family: zlib },
  BrotliCompress: {
    format: native.BROTLI,
    encodes: true,
    family: brotli,
    maxParameter: constants.BROTLI_PARAM_NDIRECT,
  },
  BrotliDecompress: {
    format: native.BROTLI,
    encodes: false,
    family: brotli,
    maxParameter: constants.BROTLI_PARAM_NDIRECT,
  },
  ZstdCompress: { format: native.ZSTD, encodes: true, family: zstd, maxParameter: constants.ZSTD_c_overlapLog },
  ZstdDecompress: { format: native.ZSTD, encodes: false, family: zstd, maxParameter: constants.ZSTD_d_windowLogMax },
};

/** Undefined and NaN mean the usual value. @template T @param {any} value @param {string} name @param {number} min @param {number} max @param {T} usual @returns {number | T} */
function inRange(value, name, min, max, usual) {
  if (value === undefined || Number.isNaN(value)) return usual;
  validateNumber(value, name);
  if (!Number.isFinite(value)) throw outOfRange(name, 'a finite number', value);
  if (value < min || value > max) throw outOfRange(name, `>= ${min}${max < Infinity ? ` and <= ${max}` : ''}`, value);
  return value;
}

/** The bytes of any buffer or view, or else nothing. @param {any} value @returns {Uint8Array | undefined} */
function viewOf(value) {
  if (value instanceof Uint8Array) return value;
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  return brandOf(value).endsWith('ArrayBuffer') ? new Uint8Array(value) : undefined;
}

/** @param {Kind} kind @param {unknown} bits */
function windowBitsOf({ format, encodes }, bits) {
  // A decoder can take the size from the header.
  if (!encodes && format !== native.RAW && (bits === 0 || bits === null)) return 0;
  const min = constants.Z_MIN_WINDOWBITS + (encodes && format === native.GZIP ? 1 : 0);
  return inRange(bits, 'options.windowBits', min, constants.Z_MAX_WINDOWBITS, constants.Z_DEFAULT_WINDOWBITS);
}

/** @param {Kind} kind @param {Options} params @returns {Map<number, number>} */
function parametersOf({ family: { name = '' }, maxParameter = 0 }, params) {
  const parameters = new Map();
  for (const [key, value] of Object.entries(params)) {
    if (!(+key >= 0 && +key <= maxParameter) || parameters.has(+key))
      throw codedError(
        RangeError,
        `ERR_${name.toUpperCase()}_INVALID_PARAM`,
        `${key} is not a valid ${name} parameter`,
      );
    if (typeof value !== 'number' && typeof value !== 'boolean')
      throw invalidArgType('options.params[key]', 'number', value);
    parameters.set(+key, +value);
  }
  return parameters;
}

/** @param {Codec} codec @param {Kind} kind @param {Options} options */
function setParameters(codec, kind, { params, pledgedSrcSize }) {
  const parameters = parametersOf(kind, params ?? {});
  if (pledgedSrcSize !== undefined && kind === KINDS.ZstdCompress) {
    validateInteger(pledgedSrcSize, 'options.pledgedSrcSize', 0);
    parameters.set(native.PLEDGED_SIZE, pledgedSrcSize);
  }
  const message = kind.family === zstd ? 'Setting parameter failed' : 'Initialization failed';
  for (const [parameter, value] of parameters)
    if (!codec.set(parameter, value)) throw codedError(Error, 'ERR_ZLIB_INITIALIZATION_FAILED', message);
}

/** @param {Kind} kind @param {Options} options */
function check(kind, options) {
  const { family } = kind;
  const own = family === zlib ? options : {};
  const dictionary = options.dictionary === undefined ? undefined : viewOf(options.dictionary);
  if (!dictionary && options.dictionary !== undefined)
    throw invalidArgType('options.dictionary', ['Buffer', 'TypedArray', 'DataView', 'ArrayBuffer'], options.dictionary);
  const { rejectGarbageAfterEnd: strict = false } = options;
  validateBoolean(strict, 'options.rejectGarbageAfterEnd');
  return {
    windowBits: windowBitsOf(kind, own.windowBits),
    level: inRange(own.level, 'options.level', -1, 9, constants.Z_DEFAULT_COMPRESSION),
    memLevel: inRange(own.memLevel, 'options.memLevel', 1, 9, constants.Z_DEFAULT_MEMLEVEL),
    strategy: inRange(own.strategy, 'options.strategy', 0, constants.Z_FIXED, constants.Z_DEFAULT_STRATEGY),
    chunkSize: Math.floor(inRange(options.chunkSize, 'options.chunkSize', 64, Infinity, constants.Z_DEFAULT_CHUNK)),
    flush: inRange(options.flush, 'options.flush', 0, family.maxFlush, 0),
    finishFlush: inRange(options.finishFlush, 'options.finishFlush', 0, family.maxFlush, family.finish),
    maxOutputLength: inRange(options.maxOutputLength, 'options.maxOutputLength', 1, kMaxLength, kMaxLength),
    dictionary,
    strict,
    kind,
  };
}

/** @typedef {ReturnType<typeof check>} Settings */

/** Those of each kind with no options. @type {Map<Kind, Settings>} */
const usual = new Map();

/** @param {Kind} kind @param {Options} [options] @returns {Settings} */
function settingsOf(kind, options) {
  if (options) return check(kind, options);
  if (!usual.has(kind)) usual.set(kind, check(kind, {}));
  return /** @type {Settings} */ (usual.get(kind));
}

/** @param {Settings} settings @param {Options} [options] */
function openCodec({ kind, strict, level, windowBits, memLevel, strategy, dictionary }, options) {
  const codec = native.open(kind.format, kind.encodes, strict, level, windowBits, memLevel, strategy, dictionary);
  if (typeof codec === 'number') throw openError(codec);
  if (options && kind.family !== zlib) setParameters(codec, kind, options);
  return codec;
}

module.exports = { FAMILIES, KINDS, inRange, openCodec, settingsOf, viewOf };
