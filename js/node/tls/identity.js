// Whether a certificate is for the host that was asked for (RFC 6125).
const { codedError } = require('../../format/errors.js');
const { isIP } = require('../net/addresses.js');

/** Only ASCII has case here. @param {string} name */
const labelsOf = (name) =>
  name
    .replace(/\.$/, '')
    .replace(/[A-Z]+/g, (letters) => letters.toLowerCase())
    .split('.');

/** A wildcard stands for a part of the first label, and needs two labels after it. @param {string} host @param {string} pattern */
function matches(host, pattern) {
  if (!pattern || /[^\x21-\x7f]/.test(pattern)) return false;
  const [[first, ...rest], [wanted, ...domain]] = [labelsOf(host), labelsOf(pattern)];
  if (!wanted || domain.includes('') || rest.length !== domain.length) return false;
  if (domain.some((label, index) => label !== rest[index])) return false;
  const [prefix, suffix, ...more] = wanted.split('*');
  if (suffix === undefined || wanted.includes('xn--')) return first === wanted;
  if (more.length > 0 || domain.length < 2) return false;
  return first.length >= prefix.length + suffix.length && first.startsWith(prefix) && first.endsWith(suffix);
}

/** One spelling for each address. @param {string} address */
const canonical = (address) => (isIP(address) === 6 ? require('native:ip').canonical(address) : address);

/** A name with a comma or a quote in it is written as a JSON string. @param {string} text @returns {string[]} */
function splitNames(text) {
  const entries = text.match(/(?:"(?:[^"\\]|\\.)*"|(?!, )[^])+(?:, |$)/g) ?? [];
  return entries.map((entry) =>
    entry.replace(/, $/, '').replace(/"(?:[^"\\]|\\.)*"?/g, (quoted) => {
      try {
        return JSON.parse(quoted);
      } catch {
        throw codedError(SyntaxError, 'ERR_TLS_CERT_ALTNAME_FORMAT', 'Invalid subject alternative name string');
      }
    }),
  );
}

/** @param {string} host @param {Record<string, any>} cert @returns {string | undefined} */
function mismatch(host, { subject, subjectaltname }) {
  const names = splitNames(subjectaltname || '');
  /** @param {string} kind */
  const named = (kind) => names.filter((name) => name.startsWith(kind)).map((name) => name.slice(kind.length));
  if (isIP(host)) {
    const addresses = named('IP Address:').filter(isIP).map(canonical);
    if (addresses.includes(canonical(host))) return undefined;
    return `IP: ${host} is not in the cert's list: ${addresses.join(', ')}`;
  }
  const domains = named('DNS:');
  if (domains.length === 0 && !subject?.CN) return 'Cert does not contain a DNS name';
  if ((domains.length > 0 ? domains : [subject.CN].flat()).some((pattern) => matches(host, pattern))) return undefined;
  if (domains.length > 0) return `Host: ${host}. is not in the cert's altnames: ${subjectaltname}`;
  return `Host: ${host}. is not cert's CN: ${subject.CN}`;
}

/** @param {unknown} hostname @param {Record<string, any>} cert */
function checkServerIdentity(hostname, cert) {
  const host = `${hostname}`.replace(/\.$/, '');
  const reason = mismatch(host, cert);
  if (!reason) return undefined;
  const message = `Hostname/IP does not match certificate's altnames: ${reason}`;
  return Object.assign(codedError(Error, 'ERR_TLS_CERT_ALTNAME_INVALID', message), { reason, host, cert });
}

module.exports = { checkServerIdentity };
