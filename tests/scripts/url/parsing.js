// modes: node node10 browser
function show(input, base) {
  const url = URL.parse(input, base);
  const parts = url && [url.href, url.origin, url.username, url.password, url.host, url.pathname, url.search, url.hash];
  console.log(JSON.stringify([input, URL.canParse(input, base), parts]));
}

// prettier-ignore
const absolute = [
  'HTTP://User:p@ss@EXAMPLE.com:80/a/./b/../c d?q=é "x"#f `g`', 'https://example.com:0443', ' \thttps:\\\\a.b\\c\nd ',
  'http://0x7f.1', 'http://2130706433/', 'http://1.2.3.4.', 'http://256.1.1.1', 'http://a.1', 'http://a:65536', 'http://',
  'http://[0:0:0:0:0:0:0:1]:8080/', 'http://[::FFFF:1.2.3.4]', 'http://[1:0:0:2:0:0:0:3]', 'http://[::1', 'http://[1]',
  'https://Bücher.example/', 'https://faß.de', 'https://例え。テスト', 'http://a b/', 'http://%41.com', 'http://*.a_b.com',
  'file:///a/../b%2e/%2E%2e/c', 'file://localhost/etc', 'file://server/share', 'file:relative', 'file:///C:/a/../b',
  'data:text/plain,a b#c', 'mailto:A@b.c?subject=x y', 'blob:https://a.b:1/id', 'about:blank', 'urn:a:../b',
  'postgres://u:p%40@%2Fvar%2Frun/db', 'git+ssh://Git@Host.x:22', 'web+x:/.//p', 'http://a/\ud800?\ud800', 'no scheme',
];
for (const input of absolute) show(input);
for (const input of ['', '?x', '#y', 'g', '../../../g', '/g', '//g', '\\g', './', 'https:g', 'http:g', 'g;x?y#s'])
  show(input, 'https://u@a.b/c/d/e?q#f');
for (const input of ['../?x', './?', '..//g', '.#', 'https:g:h', 'a%2fb%25?%c3#%c3', '/.//g'])
  show(input, 'https://a.b/c/d/e');
for (const input of ['s3://123/key', 'sqlite:///a.db', 'mongodb://a,b/?', 'x://~', 'x://:1']) show(input);
for (const input of ['/a', '../../..', 'D|/a', '//D:/a', '/D|', '//h/D:/..']) show(input, 'file:///C:/b/c');
for (const host of ['a..', 'ẞ.de', 'ab--c.ß', "bücher.de'", '☃.net', 'a\u200db.de']) show(`http://${host}`);
for (const input of ['x', '#y']) show(input, 'mailto:a@b');

// prettier-ignore
const changes = {
  protocol: ['https', 'x', 'ws:y'], username: ['a b'], password: [':'], host: ['B.c:80', 'b:x', ''], hostname: ['[::1]', 'b:1'],
  port: ['80', '1x', '70000', ''], pathname: ['a/../b?c', ''], search: ["?a'#", ''], hash: ['#a b', ''], href: ['a:b'],
};
for (const [part, values] of Object.entries(changes))
  for (const value of values) console.log(part, Object.assign(new URL('http://a:443/p?q#f'), { [part]: value }).href);

try {
  new URL('/path');
} catch (error) {
  console.log(error.name, error.code, error.input);
}
