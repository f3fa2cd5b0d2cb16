// Whom a connection trusts when it is not told.

/** `authorities` are in PEM, and take the place of the system's. @type {{authorities?: Uint8Array[], version: number}} */
const trust = { version: 0 };

/** Returns a source of authorities that could not be read, or ''. @param {TlsContext} context */
function trustDefaults(context) {
  if (!trust.authorities) return context.addRootCerts();
  for (const pem of trust.authorities) context.addCACert(pem);
  return '';
}

const VERIFY_CODES = (
  '  UNABLE_TO_GET_ISSUER_CERT UNABLE_TO_GET_CRL UNABLE_TO_DECRYPT_CERT_SIGNATURE UNABLE_TO_DECRYPT_CRL_SIGNATURE ' +
  'UNABLE_TO_DECODE_ISSUER_PUBLIC_KEY CERT_SIGNATURE_FAILURE CRL_SIGNATURE_FAILURE CERT_NOT_YET_VALID ' +
  'CERT_HAS_EXPIRED CRL_NOT_YET_VALID CRL_HAS_EXPIRED ERROR_IN_CERT_NOT_BEFORE_FIELD ERROR_IN_CERT_NOT_AFTER_FIELD ' +
  'ERROR_IN_CRL_LAST_UPDATE_FIELD ERROR_IN_CRL_NEXT_UPDATE_FIELD OUT_OF_MEM DEPTH_ZERO_SELF_SIGNED_CERT ' +
  'SELF_SIGNED_CERT_IN_CHAIN UNABLE_TO_GET_ISSUER_CERT_LOCALLY UNABLE_TO_VERIFY_LEAF_SIGNATURE CERT_CHAIN_TOO_LONG ' +
  'CERT_REVOKED  PATH_LENGTH_EXCEEDED INVALID_PURPOSE CERT_UNTRUSTED CERT_REJECTED'
).split(' ');
Object.assign(VERIFY_CODES, { 62: 'HOSTNAME_MISMATCH', 79: 'INVALID_CA' });

/** Why the peer is not trusted, under OpenSSL's name for it. @param {TlsSession} session */
function verifyError(session) {
  const found = session.verifyError();
  return found && Object.assign(new Error(found[1]), { code: VERIFY_CODES[found[0]] || 'UNSPECIFIED' });
}

module.exports = { trust, trustDefaults, verifyError };
