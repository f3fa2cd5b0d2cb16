// The errors of streams, by Node's code less its ERR_.
const { codedError, describeValue } = require('../../format/errors.js');

/** @satisfies {Record<string, [ErrorConstructor, string]>} */
const KINDS = {
  INVALID_RETURN_VALUE: [TypeError, 'Expected %s to be returned from the "%s" function but got %s.'],
  METHOD_NOT_IMPLEMENTED: [Error, 'The %s method is not implemented'],

  MULTIPLE_CALLBACK: [Error, 'Callback called multiple times'],
  STREAM_ALREADY_FINISHED: [Error, 'Cannot call %s after a stream was finished'],
  STREAM_CANNOT_PIPE: [Error, 'Cannot pipe, not readable'],
  STREAM_DESTROYED: [Error, 'Cannot call %s after a stream was destroyed'],
  STREAM_NULL_VALUES: [TypeError, 'May not write null values to stream'],
  STREAM_PREMATURE_CLOSE: [Error, 'Premature close'],
  STREAM_PUSH_AFTER_EOF: [Error, 'stream.push() after EOF'],
  STREAM_UNABLE_TO_PIPE: [Error, 'Cannot pipe to a closed or destroyed stream'],
  STREAM_UNSHIFT_AFTER_END_EVENT: [Error, 'stream.unshift() after end event'],
  STREAM_WRITE_AFTER_END: [Error, 'write after end'],
};

/**
 * @param {keyof typeof KINDS} kind
 * @param {...unknown} details
 */
function streamError(kind, ...details) {
  const [Base, wording] = KINDS[kind];
  const message = wording.replace(/%s/g, () => String(details.shift()));
  return codedError(Base, `ERR_${kind}`, message);
}

/**
 * @param {string} expected
 * @param {string} name
 * @param {unknown} value
 */
function badReturn(expected, name, value) {
  return streamError('INVALID_RETURN_VALUE', expected, name, describeValue(value));
}

/**
 * One error for two, such as a failure and then a failure to clean up.
 * @param {any} later
 * @param {any} first
 */
function bothErrors(later, first) {
  if (!later || !first || later === first) return later || first;
  if (!Array.isArray(first.errors))
    return Object.assign(new AggregateError([first, later], first.message), { code: first.code });
  first.errors.push(later);
  return first;
}

module.exports = { badReturn, bothErrors, streamError };
