// A form as a body: multipart both ways, and URL-encoded for reading.
const { File, bytesOf, concatBytes } = require('../blob/blob.js');
const { decode, encode } = require('../encoding/codec.js');
const { FormData } = require('./form-data.js');
const { parametersOf, parseMimeType } = require('./mime.js');

/** @param {string} text */
const withCrlf = (text) => text.replace(/\r\n?|\n/g, '\r\n');
/** @param {string} text */
const quoted = (text) => `"${text.replace(/["\r\n]/g, encodeURIComponent)}"`;
/** @param {string} text */
const unquoted = (text) => text.replace(/%(?:22|0D|0A)/gi, decodeURIComponent);

/** @param {import('./form-data.js').Entry[]} entries */
function writeMultipart(entries) {
  const boundary = `----formdata-phased-${require('../crypto/random.js').randomUUID()}`;
  const parts = entries.flatMap(([name, value]) => {
    const head = `--${boundary}\r\nContent-Disposition: form-data; name=${quoted(withCrlf(name))}`;
    if (typeof value === 'string') return [encode(`${head}\r\n\r\n${withCrlf(value)}\r\n`)];
    const type = value.type || 'application/octet-stream';
    const rest = `; filename=${quoted(value.name)}\r\nContent-Type: ${type}\r\n\r\n`;
    return [encode(head + rest), bytesOf(value), encode('\r\n')];
  });
  const bytes = concatBytes([...parts, encode(`--${boundary}--\r\n`)]);
  return { bytes, type: `multipart/form-data; boundary=${boundary}` };
}

/** @param {string} reason */
const malformed = (reason) => new TypeError('Failed to parse body as FormData.', { cause: new TypeError(reason) });

/** @param {FormData} form @param {string} head @param {Uint8Array} content */
function addPart(form, head, content) {
  /** @param {string} name */
  const header = (name) => new RegExp(`\r\n${name}[ \t]*:([^\r\n]*)`, 'i').exec(head)?.[1].trim();
  const disposition = parametersOf(header('content-disposition') ?? '', false);
  const name = disposition.get('name');
  if (name === undefined) throw malformed('a part has no name');
  if (header('content-transfer-encoding')?.toLowerCase() === 'base64') content = encode(decode(content), 'base64');

  const extended = /^utf-8'[^']*'(.*)/i.exec(disposition.get('filename*') ?? '')?.[1];
  const filename = extended ? require('../url/percent.js').percentDecode(extended) : disposition.get('filename');
  if (filename === undefined) form.append(unquoted(name), decode(content));
  else
    form.append(
      unquoted(name),
      new File([content], unquoted(filename), { type: header('content-type') ?? 'text/plain' }),
    );
}

/** @param {FormData} form @param {Uint8Array} bytes @param {string} [boundary] */
function readMultipart(form, bytes, boundary) {
  if (!boundary) throw malformed('missing boundary in content-type header');
  const text = decode(bytes, 'latin1');
  const delimiter = `\r\n--${boundary}`;
  let at = text.startsWith(delimiter.slice(2)) ? -2 : text.indexOf(delimiter);
  if (at === -1) throw malformed('no boundary found in multipart body');
  while (!text.startsWith('--', (at += delimiter.length))) {
    const headEnd = text.indexOf('\r\n\r\n', at);
    const end = headEnd < 0 ? -1 : text.indexOf(delimiter, headEnd + 2);
    if (end < 0) throw malformed('expected boundary after body');
    addPart(form, decode(bytes.subarray(at, headEnd)), bytes.subarray(headEnd + 4, end));
    at = end;
  }
}

/** @param {Uint8Array} bytes @param {string | null} contentType */
function readForm(bytes, contentType) {
  const type = parseMimeType(contentType);
  const form = new FormData();
  if (type?.essence === 'multipart/form-data') {
    readMultipart(form, bytes, type.parameters.get('boundary'));
  } else if (type?.essence === 'application/x-www-form-urlencoded') {
    const { URLSearchParams } = require('../url/search-params.js');
    for (const [name, value] of /** @type {any} */ (new URLSearchParams(`?${decode(bytes)}`))) form.append(name, value);
  } else {
    throw new TypeError('Content-Type was not one of "multipart/form-data" or "application/x-www-form-urlencoded".');
  }
  return form;
}

module.exports = { readForm, writeMultipart };
