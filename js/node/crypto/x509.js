// X509Certificate, and the plain object that tls gives for a certificate.
const { parse } = require('native:certificate');
const { hash } = require('native:crypto');
const { validateBoolean, validateObject, validateString } = require('../../format/validate.js');
const { Key, now, toBigInt } = require('../../webapi/crypto/keys.js');
const { decode, encodingId } = require('../../webapi/encoding/codec.js');
const { dataOf, errors, toBuffer } = require('./common.js');
const { formatName, partsOf } = require('./general-names.js');

const keyObjects = () => require('./key-object.js');

/** OpenSSL's flag for each option, and the value that sets it. */
const FLAGS = {
  wildcards: [2, false],
  partialWildcards: [4, false],
  multiLabelWildcards: [8, true],
  singleLabelSubdomains: [16, true],
};
/** @type {Record<string, number>} */
const SUBJECT_FLAGS = { default: 0, always: 1, never: 32 };

/** @type {Record<string, string>} */
const NIST_CURVES = {
  prime192v1: 'P-192',
  secp224r1: 'P-224',
  prime256v1: 'P-256',
  secp384r1: 'P-384',
  secp521r1: 'P-521',
};

const SHOWN =
  'subject subjectAltName issuer infoAccess validFrom validTo validFromDate validToDate fingerprint fingerprint256 ' +
  'fingerprint512 keyUsage serialNumber signatureAlgorithm signatureAlgorithmOid';

/** @param {any} options */
function flagsOf(options = {}) {
  validateObject(options, 'options');
  const { subject = 'default' } = options;
  validateString(subject, 'options.subject');
  if (!Object.hasOwn(SUBJECT_FLAGS, subject)) throw errors().invalidArgValue('options.subject', subject);
  let flags = SUBJECT_FLAGS[subject];
  for (const [name, [flag, when]] of Object.entries(FLAGS)) {
    if (options[name] !== undefined) validateBoolean(options[name], `options.${name}`);
    if (options[name] === when) flags |= Number(flag);
  }
  return flags;
}

/** @param {string | undefined | null} match @param {string} what */
function checked(match, what) {
  if (match === null) throw errors().codedError(TypeError, 'ERR_INVALID_ARG_VALUE', `Invalid ${what}`);
  return match;
}

/** @param {unknown} value @param {string} type */
function keyOf(value, type) {
  const key = keyObjects().unwrap(value);
  if (!key) throw errors().invalidArgType('pkey', 'KeyObject', value);
  if (key.type !== type) throw errors().invalidArgValue('pkey', value);
  return key.material;
}

/** @param {string[][]} entries @param {boolean} always Whether one value is a list too. */
function grouped(entries, always) {
  /** @type {Record<string, any>} */
  const groups = Object.create(null);
  for (const [name, value] of entries)
    groups[name] = name in groups || always ? [groups[name] ?? [], value].flat() : value;
  return groups;
}

/** What the plain object says of a key. @param {CertificateHandle} handle @returns {Record<string, any>} */
function describeKey(handle) {
  let key;
  try {
    key = new Key('public', handle.publicKey());
  } catch {
    return {}; // Its algorithm is unknown.
  }
  if (key.kind === 'ec') {
    const { bits, curve } = key;
    return {
      pubkey: toBuffer(now.keyBytes(key.material, 'pub')),
      bits,
      asn1Curve: curve,
      nistCurve: NIST_CURVES[`${curve}`],
    };
  }
  if (key.kind !== 'rsa') return {};
  const [modulus, exponent] = ['n', 'e'].map((name) => toBigInt(key.integer(name)).toString(16).toUpperCase());
  return { modulus, exponent: `0x${exponent}`, pubkey: toBuffer(key.toBytes()), bits: key.bits };
}

/** @type {(certificate: X509Certificate, issuer: X509Certificate | undefined) => void} */
let setIssuer;

class X509Certificate {
  #handle;
  #fields;
  /** @type {X509Certificate | undefined} */
  #issuer;
  /** @type {object | undefined} */
  #publicKey;

  static {
    setIssuer = (certificate, issuer) => void (certificate.#issuer = issuer);
  }

  /** @param {unknown} buffer */
  constructor(buffer) {
    this.#handle = parse(dataOf(buffer, undefined, 'buffer'));
    this.#fields = this.#handle.fields();
  }

  /** @param {string} algorithm */
  #fingerprint(algorithm) {
    return `${hash(algorithm, this.#fields.der, encodingId('hex'))}`.toUpperCase().replace(/..(?!$)/g, '$&:');
  }

  get subject() {
    return this.#fields.subject[0];
  }

  get subjectAltName() {
    return this.#fields.names?.map(formatName).join(', ');
  }

  get issuer() {
    return this.#fields.issuer[0];
  }

  get issuerCertificate() {
    return this.#issuer;
  }

  get infoAccess() {
    return this.#fields.access?.map(([method, name]) => `${method} - ${formatName(name)}`).join('\n');
  }

  get validFrom() {
    return this.#fields.from[0];
  }

  get validTo() {
    return this.#fields.to[0];
  }

  get validFromDate() {
    return new Date(this.#fields.from[1] * 1000);
  }

  get validToDate() {
    return new Date(this.#fields.to[1] * 1000);
  }

  get fingerprint() {
    return this.#fingerprint('sha1');
  }

  get fingerprint256() {
    return this.#fingerprint('sha256');
  }

  get fingerprint512() {
    return this.#fingerprint('sha512');
  }

  get keyUsage() {
    return this.#fields.usages;
  }

  get serialNumber() {
    return this.#fields.serial;
  }

  get signatureAlgorithm() {
    const [name, oid] = this.#fields.signature;
    return name === oid ? undefined : name;
  }

  get signatureAlgorithmOid() {
    return this.#fields.signature[1];
  }

  get raw() {
    return toBuffer(this.#fields.der.slice());
  }

  get publicKey() {
    return (this.#publicKey ??= keyObjects().wrap(new Key('public', this.#handle.publicKey())));
  }

  get ca() {
    return this.#fields.ca;
  }

  toString() {
    const lines = decode(this.#fields.der, 'base64').replace(/.{1,64}/g, '$&\n');
    return `-----BEGIN CERTIFICATE-----\n${lines}-----END CERTIFICATE-----\n`;
  }

  toJSON() {
    return this.toString();
  }

  /** @param {string} name @param {unknown} [options] */
  checkHost(name, options) {
    validateString(name, 'name');
    return checked(this.#handle.matchHost(name, flagsOf(options)), 'name');
  }

  /** @param {string} email @param {unknown} [options] */
  checkEmail(email, options) {
    validateString(email, 'email');
    return checked(this.#handle.matchEmail(email, flagsOf(options)), 'name');
  }

  /** @param {string} ip @param {unknown} [options] */
  checkIP(ip, options) {
    validateString(ip, 'ip');
    return checked(this.#handle.matchAddress(ip, flagsOf(options)), 'IP');
  }

  /** @param {any} otherCert */
  checkIssued(otherCert) {
    if (Object(otherCert) !== otherCert || !(#handle in otherCert))
      throw errors().invalidArgType('otherCert', 'X509Certificate', otherCert);
    return this.#handle.isIssuedBy(otherCert.#handle);
  }

  /** @param {unknown} pkey */
  checkPrivateKey(pkey) {
    return this.#handle.hasPrivateKey(keyOf(pkey, 'private'));
  }

  /** @param {unknown} pkey */
  verify(pkey) {
    return this.#handle.isSignedBy(keyOf(pkey, 'public'));
  }

  toLegacyObject() {
    const { subject, issuer, access } = this.#fields;
    const { modulus, exponent, pubkey, bits, asn1Curve, nistCurve } = describeKey(this.#handle);
    const places = access?.map(([method, name]) => [`${method} - ${partsOf(name)[0]}`, partsOf(name)[1]]);
    return {
      subject: grouped(subject[1], false),
      issuer: grouped(issuer[1], false),
      subjectaltname: this.subjectAltName,
      infoAccess: places && grouped(places, true),
      ca: this.ca,
      modulus,
      exponent,
      pubkey,
      bits,
      valid_from: this.validFrom,
      valid_to: this.validTo,
      fingerprint: this.fingerprint,
      fingerprint256: this.fingerprint256,
      fingerprint512: this.fingerprint512,
      ext_key_usage: this.keyUsage,
      serialNumber: this.serialNumber,
      raw: this.raw,
      asn1Curve,
      nistCurve,
    };
  }
}

require('../../webapi/events/show.js').showAs(X509Certificate, SHOWN.split(' '));

module.exports = { X509Certificate, setIssuer };
