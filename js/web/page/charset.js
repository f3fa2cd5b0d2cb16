// Reading a page's files in the right encoding.
const host = require('native:host');

const DECLARED_WITHIN = 16 << 10;
/** A declaration, or a stretch in which one would not count. */
const DECLARATION =
  /<!--[^]*?(?:-->|$)|<(script|style|title)\b[^]*?(?:<\/\1|$)|<meta\s[^<>]*charset\s*=\s*["']?\s*([\w.:-]+)/gi;
const USUAL = 'windows-1252';

/** The page's own, which its classic scripts inherit. */
let encoding = 'utf-8';

/** Nothing for a name that is not known, as if it had not been given. @param {string} label */
function decoderFor(label) {
  try {
    return new (require('../../webapi/encoding/text.js').TextDecoder)(label);
  } catch {
    return undefined;
  }
}

/** @param {string} markup */
function declaredIn(markup) {
  const start = markup.slice(0, DECLARED_WITHIN);
  for (const [, , label] of start.toLowerCase().includes('charset') ? start.matchAll(DECLARATION) : []) {
    // Markup that could be read this far is not UTF-16, whatever it says.
    const name = label && (/^utf-?(?:8|16)/i.test(label) ? 'utf-8' : decoderFor(label)?.encoding);
    if (name) return name;
  }
  return undefined;
}

/**
 * A byte order mark comes first, then the declared encoding. With neither, it is UTF-8 unless none of its letters are.
 * @param {string} file
 * @param {string} text The file as `readText` gave it.
 * @param {string | undefined} declared
 */
function reread(file, text, declared) {
  const name = declared ?? (text.includes('\ufffd') && !/[\x80-\ufffc]/.test(text) ? USUAL : 'utf-8');
  if (name === 'utf-8') return { text, name };
  const bytes = host.readBytes(file);
  const start = String.fromCharCode(...bytes.subarray(0, 3));
  const other = /^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)/.test(start) ? undefined : decoderFor(name)?.decode(bytes);
  // The second is how a replacement character that was really written looks.
  return other === undefined || (!declared && other.includes('\xef\xbf\xbd'))
    ? { text, name: 'utf-8' }
    : { text: other, name };
}

/** @param {string} file @param {string} text */
function rereadPage(file, text) {
  const read = reread(file, text, declaredIn(text));
  encoding = read.name;
  return read.text;
}

/** @param {string} file @param {string} text */
const rereadScript = (file, text) => reread(file, text, encoding === 'utf-8' ? undefined : encoding).text;

/** As the Encoding standard spells it. */
const characterSet = () =>
  ({ shift_jis: 'Shift_JIS', big5: 'Big5' })[encoding] ??
  (/^(?:windows|gb1|mac|x-)/.test(encoding) ? encoding : encoding.toUpperCase());

module.exports = { characterSet, rereadPage, rereadScript };
