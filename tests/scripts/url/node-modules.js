const querystring = require('querystring');
const url = require('url');

function attempt(call) {
  try {
    console.log(call());
  } catch (error) {
    console.log(error.name, error.code);
  }
}

console.log(new URL('https://a:b@c.d:1/e?f=g#h'), new URLSearchParams('a=1').keys());
for (const path of ['/a b/#?%\\\n~[é]', '/a/../b/', '/']) {
  const { href } = url.pathToFileURL(path);
  console.log(href, JSON.stringify(url.fileURLToPath(href)));
}
for (const bad of ['http://a/', 'file://host/a', 'file:///a%2fb', 1]) attempt(() => url.fileURLToPath(bad));
console.log(url.domainToASCII('Español.com'), url.domainToUnicode('xn--espaol-zwa.com'), [url.domainToASCII('a b')]);
console.log(url.format(new URL('https://a:b@測試.com/?q#f'), { auth: false, fragment: false, unicode: true }));
console.log(url.urlToHttpOptions(new URL('https://a%20:b@[::1]:2/c?d')));

console.log(url.parse('HTTP://u%20:p@Host.com:8080/a b?x=1&x=2#h', true));
// prettier-ignore
const legacy = [
  '/a?b', '//a/b', 'a/b c', '', '?q', '#h', 'mailto:a@b.c', 'file:///a', 'http://[::1]:2', 'http:\\\\a\\b?\\', 'http://ü.de',
  "javascript:alert('a')", 'http://a;b/c', ' http://a ', 'redis://:p@h:1/0', 'http:a', 'http://a:b/',
];
for (const text of legacy) attempt(() => JSON.stringify(Object.values(url.parse(text))));
console.log(url.parse('//a/b', false, true).host);
console.log(
  url.format({ protocol: 'https', auth: 'a:b c', hostname: '::1', port: 1, pathname: 'p?', query: { a: [1, 2] } }),
);
console.log(url.format({ protocol: 'x', host: 'h', pathname: '/p', search: 'a#', hash: 'b' }), url.format('http://a'));
for (const base of ['http://u@a/b/c/d?q#f', '/b/c', 'b/c', 'file:///b/c', 'app://h/b/c'])
  console.log(
    ['', 'g', '../../../g', '/g', '//g', '?y', '#s', '.', 'https://x'].map((to) => url.resolve(base, to)).join(' '),
  );

console.log(querystring.parse('a=1&b=x+y&a=2&c&=d&&e=%zz%C3%A9&__proto__=p'));
console.log(querystring.parse('a:1;b:2;c:3', ';', ':', { maxKeys: 2 }));
console.log(
  querystring.stringify({ a: [1, 'b c'], b: null, c: NaN, d: 2n, e: [], é: true }),
  querystring.unescape('%41+%'),
);
attempt(() => querystring.escape('\ud800'));
