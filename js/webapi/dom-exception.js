const { defineInterface } = require('./interface.js');

const { captureStackTrace } = /** @type {any} */ (Error);

/** The legacy codes from 1 up: a constant's name, then the exception's if it has one. */
const LEGACY = [
  ['INDEX_SIZE', 'IndexSize'],
  ['DOMSTRING_SIZE'],
  ['HIERARCHY_REQUEST', 'HierarchyRequest'],
  ['WRONG_DOCUMENT', 'WrongDocument'],
  ['INVALID_CHARACTER', 'InvalidCharacter'],
  ['NO_DATA_ALLOWED'],
  ['NO_MODIFICATION_ALLOWED', 'NoModificationAllowed'],
  ['NOT_FOUND', 'NotFound'],
  ['NOT_SUPPORTED', 'NotSupported'],
  ['INUSE_ATTRIBUTE', 'InUseAttribute'],
  ['INVALID_STATE', 'InvalidState'],
  ['SYNTAX', 'Syntax'],
  ['INVALID_MODIFICATION', 'InvalidModification'],
  ['NAMESPACE', 'Namespace'],
  ['INVALID_ACCESS', 'InvalidAccess'],
  ['VALIDATION'],
  ['TYPE_MISMATCH', 'TypeMismatch'],
  ['SECURITY', 'Security'],
  ['NETWORK', 'Network'],
  ['ABORT', 'Abort'],
  ['URL_MISMATCH', 'URLMismatch'],
  ['QUOTA_EXCEEDED', 'QuotaExceeded'],
  ['TIMEOUT', 'Timeout'],
  ['INVALID_NODE_TYPE', 'InvalidNodeType'],
  ['DATA_CLONE', 'DataClone'],
];

class DOMException extends Error {
  #message;
  #name;

  /**
   * @param {unknown} [message]
   * @param {any} [name] Or, as Node allows, `{name, cause}`.
   */
  constructor(message = '', name = 'Error') {
    const options = typeof name === 'object' && name ? name : { name };
    super(undefined, options);
    this.#message = `${message}`;
    this.#name = `${options.name ?? 'Error'}`;
    captureStackTrace(this, new.target);
  }

  /** @override */
  get name() {
    return this.#name;
  }
  /** @override */
  get message() {
    return this.#message;
  }
  get code() {
    return LEGACY.findIndex(([, name]) => name && `${name}Error` === this.#name) + 1;
  }
}

defineInterface(DOMException, Object.fromEntries(LEGACY.map(([constant], i) => [`${constant}_ERR`, i + 1])));

module.exports = { DOMException };
