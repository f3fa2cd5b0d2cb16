// Which messages the parser takes, and how it splits them, whole or a byte at a time.
const { HTTPParser } = require('_http_common');

function parse(text, step) {
  const parser = new HTTPParser();
  parser.initialize(text.startsWith('HTTP') ? HTTPParser.RESPONSE : HTTPParser.REQUEST, {});
  let seen = '';
  parser[HTTPParser.kOnHeadersComplete] = (...head) => void (seen += `<head ${head[2] ?? ''} ${head[8]}>`);
  parser[HTTPParser.kOnBody] = (bytes) => void (seen += bytes.toString('latin1'));
  parser[HTTPParser.kOnMessageComplete] = () => void (seen += '<end>');
  const bytes = Buffer.from(text, 'latin1');
  let error;
  for (let at = 0; at < bytes.length && !error?.code; at += step) error = parser.execute(bytes.subarray(at, at + step));
  return { seen, code: error?.code ?? parser.finish()?.code };
}

const GET = 'GET / HTTP/1.1\r\n';
const CHUNKED = 'POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n';
const CASES = [
  ...['GET / HTTP/1.1\n\n', 'GET / HTTP/1.1\rA: b\r\n\r\n', `\n\r\r${GET}\r\n`, 'QUERY / HTTP/1.1\r\n\r\n'],
  ...['QUERX / HTTP/1.1\r\n\r\n', 'GET /\xe9 HTTP/1.1\r\n\r\n', 'GET / HTTP/1.2\r\n\r\n', 'GET / HTTP/1.1\r\nA'],
  ...[
    ...[
      '\n',
      '\rX',
      'A: b\nC: d',
      'A: b\rC: d',
      'A: b\r\n c',
      ' A: b',
      'A : b',
      ': b',
      'A:\tb\tc\t',
      'A: \x01',
      'A: \xe9',
    ],
    ...['Content-Length : 1', 'Content-Length:', 'Content-Length: 1\t', 'Content-Length: +1', 'Content-Length: 1, 1'],
    ...['Content-Length: 1\r\nContent-Length: 1', 'Content-Length: 18446744073709551616', 'Connection: close\t'],
    ...['Content-Length: 1\r\nTransfer-Encoding: chunked', 'Transfer-Encoding: chunked\r\nContent-Length: 1'],
    ...['Transfer-Encoding: \r\nContent-Length: 1', 'Transfer-Encoding: chunked, gzip', 'Transfer-Encoding: chunked\t'],
    ...['Transfer-Encoding: chunked\r\nTransfer-Encoding: chunked', 'Transfer-Encoding: xchunked'],
  ].map((fields) => `${GET}${fields}\r\n\r\nP`),
  ...[
    ...['1\nx', '1\rx', '1 \r\nx', '0x1\r\nx', '\r\nx', '1\r\nx\n0', '1\r\nxy', '1;\r\nx', '1;a\nx', '1;a="b\r\nx'],
    ...['1;a;b=c;d="e\\"f"\r\nx', '1; a\r\nx', '10000000000000000\r\nx'],
  ].map((chunk) => `${CHUNKED}${chunk}\r\n0\r\n\r\n`),
  ...['\n', 'Content-Length: 1\r\n\r\n', 'Transfer-Encoding: chunked\r\n\r\n'].map((end) => `${CHUNKED}0\r\n${end}`),
  ...['200 OK\n', '200', '20 OK', '2000 OK', '200 OK\r\nContent-Length: 2', '204 OK\r\nContent-Length: 1'].map(
    (rest) => `HTTP/1.1 ${rest}\r\n\r\nx`,
  ),
];
for (const text of CASES) {
  const [whole, split] = [parse(text, text.length), parse(text, 1)];
  console.log(JSON.stringify(text), JSON.stringify(whole.seen), whole.code ?? 'ok', Boolean(split.code));
}

// Seeded damage to good messages. Each mark says how many messages came out, and whether the rest was refused.
let seed = 1;
const below = (limit) => ((seed = (Math.imul(seed, 1103515245) + 12345) >>> 0) >>> 8) % limit;
const GOOD = [
  `PUT /a?b HTTP/1.1\r\nHost: x\r\nContent-Length: 3\r\n\r\nabc${GET}\r\n`,
  `${CHUNKED}3;a=b;c="d"\r\nabc\r\n0\r\nT: v\r\n\r\n${GET}\r\n`,
  'HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nabHTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n0\r\n\r\n',
];
const DAMAGE = ['', '\r', '\n', '\r\n', ' ', '\t', '\0', '\xe9', ':', ';', ',', '"', '0', 'f', 'Content-Length: 1\r\n'];
for (let row = 0; row < 30; row++) {
  const marks = Array.from({ length: 100 }, () => {
    const good = GOOD[below(GOOD.length)];
    const at = 4 + below(good.length - 4);
    const { seen, code } = parse(
      good.slice(0, at) + DAMAGE[below(DAMAGE.length)] + good.slice(at + below(2)),
      1 + below(40),
    );
    return (code ? 'abc' : '012')[seen.split('<end>').length - 1];
  });
  console.log(marks.join(''));
}
