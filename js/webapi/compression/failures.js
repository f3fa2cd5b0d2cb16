// The errors of compression, with the names that the libraries give them.
const native = require('native:compression');
const { codedError, describeErrno, unsupported } = require('../../format/errors.js');

const ZLIB_CODES = {
  OK: 0,
  STREAM_END: 1,
  NEED_DICT: 2,
  ERRNO: -1,
  STREAM_ERROR: -2,
  DATA_ERROR: -3,
  MEM_ERROR: -4,
  BUF_ERROR: -5,
  VERSION_ERROR: -6,
};

const BROTLI_CODES = {
  FORMAT_EXUBERANT_NIBBLE: -1,
  FORMAT_RESERVED: -2,
  FORMAT_EXUBERANT_META_NIBBLE: -3,
  FORMAT_SIMPLE_HUFFMAN_ALPHABET: -4,
  FORMAT_SIMPLE_HUFFMAN_SAME: -5,
  FORMAT_CL_SPACE: -6,
  FORMAT_HUFFMAN_SPACE: -7,
  FORMAT_CONTEXT_MAP_REPEAT: -8,
  FORMAT_BLOCK_LENGTH_1: -9,
  FORMAT_BLOCK_LENGTH_2: -10,
  FORMAT_TRANSFORM: -11,
  FORMAT_DICTIONARY: -12,
  FORMAT_WINDOW_BITS: -13,
  FORMAT_PADDING_1: -14,
  FORMAT_PADDING_2: -15,
  FORMAT_DISTANCE: -16,
  DICTIONARY_NOT_SET: -19,
  INVALID_ARGUMENTS: -20,
  ALLOC_CONTEXT_MODES: -21,
  ALLOC_TREE_GROUPS: -22,
  ALLOC_CONTEXT_MAP: -25,
  ALLOC_RING_BUFFER_1: -26,
  ALLOC_RING_BUFFER_2: -27,
  ALLOC_BLOCK_TYPE_TREES: -30,
  UNREACHABLE: -31,
};

const ZSTD_CODES = {
  no_error: 0,
  GENERIC: 1,
  prefix_unknown: 10,
  version_unsupported: 12,
  frameParameter_unsupported: 14,
  frameParameter_windowTooLarge: 16,
  corruption_detected: 20,
  checksum_wrong: 22,
  literals_headerWrong: 24,
  dictionary_corrupted: 30,
  dictionary_wrong: 32,
  dictionaryCreation_failed: 34,
  parameter_unsupported: 40,
  parameter_combination_unsupported: 41,
  parameter_outOfBound: 42,
  tableLog_tooLarge: 44,
  maxSymbolValue_tooLarge: 46,
  maxSymbolValue_tooSmall: 48,
  stabilityCondition_notRespected: 50,
  stage_wrong: 60,
  init_missing: 62,
  memory_allocation: 64,
  workSpace_tooSmall: 66,
  dstSize_tooSmall: 70,
  srcSize_wrong: 72,
  dstBuffer_null: 74,
  noForwardProgress_destFull: 80,
  noForwardProgress_inputEmpty: 82,
};

/** @param {Record<string, number>} codes @param {number} number */
const nameOf = (codes, number) => Object.keys(codes).find((name) => codes[name] === number) ?? number;

/** @param {number} format @param {boolean} encodes @param {number} number */
function codeOf(format, encodes, number) {
  if (format === native.ZSTD) return `ZSTD_error_${nameOf(ZSTD_CODES, number)}`;
  if (format !== native.BROTLI) return `Z_${nameOf(ZLIB_CODES, number)}`;
  return encodes ? 'ERR_BROTLI_COMPRESSION_FAILED' : `ERR__ERROR_${nameOf(BROTLI_CODES, number)}`;
}

/** @param {{format: number, encodes: boolean}} kind @param {CodecFailure} failure */
function codecError({ format, encodes }, [number, message, truncated]) {
  const [errno, code] = truncated ? [ZLIB_CODES.BUF_ERROR, 'Z_BUF_ERROR'] : [number, codeOf(format, encodes, number)];
  return Object.assign(new Error(message), { errno, code });
}

/** Why native.open() gave no codec. @param {number} errno */
function openError(errno) {
  const [code] = describeErrno(errno);
  if (code === 'ENOTSUP') return unsupported('A Brotli dictionary, with a libbrotli older than 1.1,');
  const message =
    code === 'ELIBACC'
      ? 'The library of this format (libz, libbrotli or libzstd) is not installed'
      : 'Initialization failed';
  return codedError(Error, 'ERR_ZLIB_INITIALIZATION_FAILED', message);
}

const trailingJunk = () =>
  codedError(
    TypeError,
    'ERR_TRAILING_JUNK_AFTER_STREAM_END',
    'Trailing junk found after the end of the compressed stream',
  );

module.exports = { BROTLI_CODES, ZLIB_CODES, ZSTD_CODES, codecError, openError, trailingJunk };
