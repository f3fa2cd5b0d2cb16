// The names in a certificate's extensions, as Node writes them.
const { decode } = require('../../webapi/encoding/codec.js');

/** By their tags in RFC 5280. */
const LABELS = [
  'othername',
  'email',
  'DNS',
  'X400Name',
  'DirName',
  'EdiPartyName',
  'URI',
  'IP Address',
  'Registered ID',
];

/** @type {Record<string, string>} */
const OTHER_NAMES = {
  '1.3.6.1.5.5.7.8.5': 'XmppAddr',
  '1.3.6.1.5.5.7.8.7': 'SRVName',
  '1.3.6.1.5.5.7.8.8': 'NAIRealm',
  '1.3.6.1.5.5.7.8.9': 'SmtpUTF8Mailbox',
  '1.3.6.1.4.1.311.20.2.3': 'UPN',
};

/** @param {Uint8Array} bytes */
function addressOf(bytes) {
  if (bytes.length === 4) return bytes.join('.');
  if (bytes.length !== 16) return `<invalid length=${bytes.length}>`;
  return Array.from({ length: 8 }, (_, i) => ((bytes[2 * i] << 8) | bytes[2 * i + 1]).toString(16).toUpperCase()).join(
    ':',
  );
}

/**
 * @param {GeneralName} name
 * @returns {[label: string, text: string, unicode?: boolean]}
 */
function partsOf([type, value]) {
  const label = LABELS[type];
  if (value === undefined) return [label, '<unsupported>'];
  if (label === 'IP Address') return [label, addressOf(value)];
  if (typeof value === 'string') return [label, value, true];
  if (label !== 'othername') return [label, decode(value, 'latin1')];
  const kind = OTHER_NAMES[value[0]];
  const unicode = kind !== 'SRVName';
  return kind ? [label, `${kind}:${decode(value[1], unicode ? 'utf8' : 'latin1')}`, unicode] : [label, '<unsupported>'];
}

/** A name that could pass for two, or hide a part of itself, is written as a JSON string. @param {GeneralName} name */
function formatName(name) {
  const [label, text, unicode] = partsOf(name);
  const unprintable = unicode ? /[^ -~\x80-\uffff]|,/g : /[^ -~]|,/g;
  if (text.search(unprintable) < 0 && !/["'\\]/.test(text)) return `${label}:${text}`;
  const escaped = text
    .replace(/["\\]/g, '\\$&')
    .replace(unprintable, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return `${label}:"${escaped}"`;
}

module.exports = { formatName, partsOf };
