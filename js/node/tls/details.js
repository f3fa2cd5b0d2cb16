// The methods of a TLSSocket that tell what its handshake has settled. Each gives null once it is closed.
const { codedError } = require('../../format/errors.js');
const { validateBuffer, validateString, validateUint32 } = require('../../format/validate.js');
const { bufferOf } = require('./context.js');

const LONGEST_CHAIN = 100;
/** @type {Record<string, string>} */
const SIGNATURES = {
  rsaEncryption: 'RSA',
  'RSASSA-PSS': 'RSA-PSS',
  'id-ecPublicKey': 'ECDSA',
  ED25519: 'Ed25519',
  ED448: 'Ed448',
};

/** @param {Uint8Array} der @returns {any} */
const parse = (der) => new (require('../crypto/x509.js').X509Certificate)(der);

/** @param {Uint8Array | undefined} bytes */
const optional = (bytes) => bytes && bufferOf(bytes);

/** Each has the next as its `issuerCertificate`, and a root has itself. @param {Uint8Array[]} chain @param {boolean} linked */
function legacyChain(chain, linked) {
  const parsed = chain.map(parse);
  const objects = parsed.map((certificate) => certificate.toLegacyObject());
  for (const [index, object] of linked ? objects.entries() : []) {
    const issuer = objects[index + 1] ?? (parsed[index].checkIssued(parsed[index]) && object);
    if (issuer) object.issuerCertificate = issuer;
  }
  return objects[0] ?? {};
}

/** @param {Uint8Array[]} chain */
function x509Chain(chain) {
  const parsed = chain.map(parse);
  for (let at = 1; at < parsed.length; at++) require('../crypto/x509.js').setIssuer(parsed[at - 1], parsed[at]);
  return parsed[0];
}

/** @type {Record<string, (session: TlsSession, ...args: any[]) => unknown>} */
const DETAILS = {
  getPeerCertificate: (session, detailed) =>
    legacyChain(session.certificates(true, detailed ? LONGEST_CHAIN : 1), Boolean(detailed)),
  getCertificate: (session) => legacyChain(session.certificates(false, 1), false),
  getPeerX509Certificate: (session) => x509Chain(session.certificates(true, LONGEST_CHAIN)),
  getX509Certificate: (session) => x509Chain(session.certificates(false, 1)),
  getCipher(session) {
    const cipher = session.cipher();
    return cipher && { name: cipher[0], standardName: cipher[1], version: cipher[2] };
  },
  getSharedSigalgs: (session) =>
    session.sharedSigalgs().map(([signature = 'UNDEF', hash]) => `${SIGNATURES[signature] ?? signature}+${hash}`),
  getFinished: (session) => optional(session.finished(false)),
  getPeerFinished: (session) => optional(session.finished(true)),
  getProtocol: (session) => session.version(),
  getSession: (session) => optional(session.session()),
  getTLSTicket: (session) => optional(session.ticket()),
  isSessionReused: (session) => session.isReused(),
};

/** @type {import('../stream/inherit.js').Methods} */
const methods = {
  getEphemeralKeyInfo() {
    if (!this._handle || this._tlsOptions.isServer) return null;
    const key = this._handle.session.ephemeralKey();
    if (!key) return {};
    const [type, size, group] = key;
    return type === 'DH' ? { type, size } : { type: 'ECDH', name: type === 'EC' ? group : type, size };
  },
  exportKeyingMaterial(length, label, context) {
    validateUint32(length, 'length', true);
    validateString(label, 'label');
    if (context !== undefined) validateBuffer(context, 'context');
    if (!this._secureEstablished || !this._handle)
      throw codedError(Error, 'ERR_TLS_INVALID_STATE', 'TLS socket connection must be securely established');
    return bufferOf(this._handle.session.exportKeyingMaterial(length, label, context && bufferOf(context)));
  },
};
for (const name in DETAILS) {
  methods[name] = function (argument) {
    return this._handle ? DETAILS[name](this._handle.session, argument) : null;
  };
}

module.exports = { methods };
