// Node's `_http_common`, as far as libraries use it.
const { isToken, isValue } = require('native:http_fields');
const { HTTPParser, methods } = require('../http/library-parser.js');

module.exports = {
  CRLF: '\r\n',
  HTTPParser,
  methods,
  /** @param {unknown} value */
  _checkInvalidHeaderChar: (value) => !isValue(value),
  /** @param {unknown} name */
  _checkIsHttpToken: (name) => isToken(`${name}`),
};
