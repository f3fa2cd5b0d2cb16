// The codes of DNS errors, in the order of c-ares's numbers from 1.
const NAMES =
  'NODATA FORMERR SERVFAIL NOTFOUND NOTIMP REFUSED BADQUERY BADNAME BADFAMILY BADRESP CONNREFUSED TIMEOUT EOF FILE ' +
  'NOMEM DESTRUCTION BADSTR BADFLAGS NONAME BADHINTS NOTINITIALIZED LOADIPHLPAPI ADDRGETNETWORKPARAMS CANCELLED';

const CODES = Object.fromEntries(NAMES.split(' ').map((name) => [name, name === 'EOF' ? name : `E${name}`]));

module.exports = { CODES };
