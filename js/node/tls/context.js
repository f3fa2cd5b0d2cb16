// tls.createSecureContext(): from a script's options to OpenSSL's settings.
const native = require('native:tls');
const { codedError, invalidArgType, invalidArgValue, unsupported } = require('../../format/errors.js');
const { validateBuffer, validateInt32, validateInteger, validateString } = require('../../format/validate.js');
const { trust, trustDefaults } = require('../../webapi/tls/trust.js');
const { Buffer } = require('../lib/buffer.js');
const process = require('../lib/process.js');
const { defaults } = require('./defaults.js');

/** @type {Record<string, number>} */
const VERSIONS = { TLSv1: 0x301, 'TLSv1.1': 0x302, 'TLSv1.2': 0x303, 'TLSv1.3': 0x304 };
const SERVER_PREFERENCE = 0x400000;
const TICKET_KEYS_SIZE = 48;
const MAX_CACHED = 16;

/** Every option that a context is made from. */
const CONTEXT_OPTIONS = (
  'allowPartialTrustChain ca cert ciphers clientCertEngine crl dhparam ecdhCurve honorCipherOrder key maxVersion ' +
  'minVersion passphrase pfx privateKeyEngine privateKeyIdentifier secureOptions secureProtocol sessionIdContext ' +
  'sessionTimeout sigalgs ticketKeys certificateCompression'
).split(' ');

/** A Buffer over the same memory. @param {ArrayBufferView} view @returns {any} */
const bufferOf = (view) => Buffer.from(view.buffer, view.byteOffset, view.byteLength);

/** @param {unknown} value @param {string} name @returns {Uint8Array} */
function bytesOf(value, name) {
  if (typeof value === 'string') return Buffer.from(value);
  if (ArrayBuffer.isView(value)) return bufferOf(value);
  throw invalidArgType(name, ['string', 'Buffer', 'TypedArray', 'DataView'], value);
}

/** @param {any} value @returns {any[]} */
const listOf = (value) => (Array.isArray(value) ? value : value ? [value] : []);

/** @param {any} name @param {string} which */
function versionOf(name, which) {
  if (typeof name === 'string' && Object.hasOwn(VERSIONS, name)) return VERSIONS[name];
  const message = `${JSON.stringify(name)} is not a valid ${which} TLS protocol version`;
  throw codedError(TypeError, 'ERR_TLS_INVALID_PROTOCOL_VERSION', message);
}

/** @param {Record<string, any>} options @returns {[number, number]} */
function versionsOf({ secureProtocol, minVersion, maxVersion }) {
  const min = versionOf(minVersion ?? defaults.DEFAULT_MIN_VERSION, 'minimum');
  const max = versionOf(maxVersion ?? defaults.DEFAULT_MAX_VERSION, 'maximum');
  if (!secureProtocol) return [min, max];
  if ((minVersion ?? maxVersion) != null) {
    const [version, method] = [minVersion ?? maxVersion, secureProtocol].map((each) => JSON.stringify(each));
    const message = `TLS protocol version ${version} conflicts with secureProtocol ${method}`;
    throw codedError(TypeError, 'ERR_TLS_PROTOCOL_VERSION_CONFLICT', message);
  }
  const name = /^(\w+?)(?:_client|_server)?_method$/.exec(secureProtocol)?.[1].replace('_', '.') ?? '';
  if (name === 'TLS') return [0, VERSIONS['TLSv1.3']];
  if (name === 'SSLv23') return [min, VERSIONS['TLSv1.2']];
  if (/^TLSv1(\.[12])?$/.test(name)) return [VERSIONS[name], VERSIONS[name]];
  const message = /^SSLv[23]$/.test(name) ? `${name} methods disabled` : `Unknown method: ${secureProtocol}`;
  throw codedError(TypeError, 'ERR_TLS_INVALID_PROTOCOL_METHOD', message);
}

/** @param {TlsContext} context @param {Record<string, any>} options */
function setAlgorithms(context, options) {
  const { ciphers, sigalgs, ecdhCurve = defaults.DEFAULT_ECDH_CURVE, dhparam } = options;
  let [min, max] = versionsOf(options);
  if (ciphers != null) validateString(ciphers, 'options.ciphers');
  const names = (ciphers || defaults.DEFAULT_CIPHERS).split(':').filter(Boolean);
  /** @param {boolean} modern */
  const part = (modern) => names.filter((/** @type {string} */ name) => /^!?TLS_/.test(name) === modern).join(':');
  if (names.length === 0) throw invalidArgValue('options.ciphers', ciphers);
  context.setCiphers(part(false), part(true));
  if (!part(false) && max > VERSIONS['TLSv1.2']) min = VERSIONS['TLSv1.3'];
  context.setVersions(min, max);

  if (sigalgs != null) {
    validateString(sigalgs, 'options.sigalgs');
    if (!sigalgs) throw invalidArgValue('options.sigalgs', sigalgs);
    context.setSigalgs(sigalgs);
  }
  validateString(ecdhCurve, 'options.ecdhCurve');
  if (ecdhCurve !== 'auto') context.setECDHCurve(ecdhCurve);
  if (dhparam === 'auto') context.setDHParam();
  else if (dhparam && context.setDHParam(bytesOf(dhparam, 'options.dhparam')) < 2048)
    process.emitWarning('DH parameter is less than 2048 bits', 'SecurityWarning');
}

/** @param {any} passphrase */
function checked(passphrase) {
  if (passphrase != null) validateString(passphrase, 'options.passphrase');
  return passphrase ?? undefined;
}

let warned = false;

/** @param {TlsContext} context @param {Record<string, any>} options */
function setCredentials(context, { ca, cert, key, passphrase, crl, pfx }) {
  const problem = ca ? '' : trustDefaults(context);
  if (problem && !warned) process.stderr.write(`Warning: Ignoring extra certs: ${problem}\n`);
  warned ||= Boolean(problem);
  for (const each of listOf(ca)) context.addCACert(bytesOf(each, 'options.ca'));
  for (const each of listOf(cert)) context.setCert(bytesOf(each, 'options.cert'));
  for (const each of listOf(key)) {
    const pem = Array.isArray(key) && each?.pem !== undefined ? each.pem : each;
    context.setKey(bytesOf(pem, 'options.key'), checked(each?.passphrase === undefined ? passphrase : each.passphrase));
  }
  for (const each of listOf(crl)) context.addCRL(bytesOf(each, 'options.crl'));
  for (const each of listOf(pfx))
    context.loadPKCS12(bytesOf(each.buf ?? each, 'options.pfx'), checked(each.passphrase || passphrase));
}

/** @param {TlsContext} context @param {Record<string, any>} options */
function setSessions(context, { sessionIdContext, sessionTimeout, ticketKeys }) {
  if (sessionIdContext != null) {
    validateString(sessionIdContext, 'options.sessionIdContext');
    context.setSessionIdContext(Buffer.from(sessionIdContext));
  }
  if (ticketKeys != null) {
    validateBuffer(ticketKeys, 'options.ticketKeys');
    if (ticketKeys.byteLength !== TICKET_KEYS_SIZE)
      throw invalidArgValue('options.ticketKeys', ticketKeys.byteLength, 'must be exactly 48 bytes');
    context.setTicketKeys(bufferOf(ticketKeys));
  }
  if (sessionTimeout != null) {
    validateInt32(sessionTimeout, 'options.sessionTimeout', 0);
    context.setSessionTimeout(sessionTimeout);
  }
}

/** What `secureContext.context` is. Scripts add authorities to it as text. */
function newContext() {
  const context = native.context();
  const { addCACert } = context;
  context.addCACert = (pem) => addCACert.call(context, bytesOf(pem, 'cert'));
  return context;
}

/** @this {any} @returns {any} */
function SecureContext() {
  if (!(this instanceof SecureContext)) return Reflect.construct(SecureContext, []);
  /** @type {TlsContext} */
  this.context = newContext();
}

/** @param {Record<string, any>} [given] @returns {{context: TlsContext}} */
function createSecureContext(given) {
  const options = given || {};
  for (const name of ['clientCertEngine', 'privateKeyEngine', 'privateKeyIdentifier', 'certificateCompression'])
    if (options[name] != null) throw unsupported(`tls's ${name} option`);
  if (options.secureOptions) validateInteger(options.secureOptions, 'secureOptions');
  const made = Reflect.construct(SecureContext, []);
  const { context } = made;
  context.setOptions(options.secureOptions || 0);
  if (options.honorCipherOrder) context.setOptions(SERVER_PREFERENCE);
  if (options.allowPartialTrustChain) context.setAllowPartialTrustChain();
  setAlgorithms(context, options);
  setCredentials(context, options);
  setSessions(context, options);
  return made;
}

/** Text that is equal for equal settings. @param {any} value @returns {string} */
function fingerprint(value) {
  if (ArrayBuffer.isView(value)) return `bytes ${value.byteLength} ${bufferOf(value).latin1Slice()}`;
  if (typeof value === 'string') return `text ${value.length} ${value}`;
  if (Array.isArray(value)) return `[${value.map(fingerprint)}]`;
  if (typeof value === 'object' && value) return `{${[value.pem, value.buf, value.passphrase].map(fingerprint)}}`;
  return `${typeof value} ${String(value)}`;
}

/** @type {Map<string, {context: TlsContext}>} */
const cached = new Map();

/** Making a context costs more than a handshake, so clients with the same settings share one. @param {Record<string, any>} options */
function clientContext(options) {
  let key = `${trust.version} ${Object.values(defaults)}`;
  for (const name of CONTEXT_OPTIONS) if (options[name] !== undefined) key += ` ${name} ${fingerprint(options[name])}`;
  const context = cached.get(key) ?? createSecureContext(options);
  cached.delete(key);
  cached.set(key, context);
  if (cached.size > MAX_CACHED) cached.delete(/** @type {string} */ (cached.keys().next().value));
  return context;
}

/** @param {any} value @param {string} name @returns {TlsContext} */
function contextOf(value, name) {
  if (value instanceof SecureContext) return /** @type {any} */ (value).context;
  throw codedError(TypeError, 'ERR_TLS_INVALID_CONTEXT', `${name} must be a SecureContext`);
}

module.exports = {
  CONTEXT_OPTIONS,
  SecureContext,
  TICKET_KEYS_SIZE,
  bufferOf,
  bytesOf,
  clientContext,
  contextOf,
  createSecureContext,
  fingerprint,
};
