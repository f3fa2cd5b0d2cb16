// The settings of the parser, which servers and requests take alike.
const { LENIENT, RELAXED_VALUES, STRICT } = require('native:http_parser');
const { invalidArgValue } = require('../../format/errors.js');
const { validateBoolean, validateInteger, validateOneOf } = require('../../format/validate.js');
const { valuesOf } = require('../process/flags.js');

const SIZE_OPTION = '--max-http-header-size';
const givenSize = valuesOf(SIZE_OPTION).at(-1);
if (givenSize !== undefined && !/^[1-9]\d{0,8}$/.test(givenSize))
  throw invalidArgValue(SIZE_OPTION, givenSize, 'must be a number of bytes from 1 to 999999999');
const MAX_HEADER_SIZE = Number(givenSize ?? 16 * 1024);

/** Checks them, and keeps them as properties. @param {any} owner @param {Record<string, any>} options */
function takeParserSettings(owner, { maxHeaderSize, insecureHTTPParser, httpValidation, joinDuplicateHeaders }) {
  if (maxHeaderSize !== undefined) validateInteger(maxHeaderSize, 'maxHeaderSize', 0);
  if (insecureHTTPParser !== undefined) validateBoolean(insecureHTTPParser, 'options.insecureHTTPParser');
  if (joinDuplicateHeaders !== undefined) validateBoolean(joinDuplicateHeaders, 'options.joinDuplicateHeaders');
  if (httpValidation !== undefined) {
    const name = 'options.httpValidation';
    validateOneOf(httpValidation, name, ['strict', 'relaxed', 'insecure']);
    if (insecureHTTPParser !== undefined)
      throw invalidArgValue(name, httpValidation, 'cannot be used together with options.insecureHTTPParser');
  }
  owner.maxHeaderSize = maxHeaderSize;
  owner.insecureHTTPParser = insecureHTTPParser;
  owner.httpValidation = httpValidation;
  owner.joinDuplicateHeaders = joinDuplicateHeaders;
}

/** @param {any} owner A server or a request. */
function strictnessOf({ insecureHTTPParser, httpValidation }) {
  if (insecureHTTPParser || httpValidation === 'insecure') return LENIENT;
  return httpValidation === 'relaxed' ? RELAXED_VALUES : STRICT;
}

module.exports = { MAX_HEADER_SIZE, strictnessOf, takeParserSettings };
