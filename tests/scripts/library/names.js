// MIME types and Punycode.
const punycode = require('punycode');
const { MIMEType } = require('util');

for (const text of [' Text/HTML ; Charset="utf\\-8"x;a=1;a=2;b;c=;d="";e="x y', 'a/b', 'a', 'a/', 'a b/c'])
  try {
    const type = new MIMEType(text);
    console.log(type.essence, [...type.params], JSON.stringify(type));
  } catch ({ code, message }) {
    console.log(code, message);
  }
for (const name of ['mañana.com', 'ü@例え。テスト', '💩.la', 'plain'])
  console.log(punycode.toASCII(name), punycode.toUnicode(punycode.toASCII(name)));
// A parameter that a header could not hold is dropped, and only HTTP's white space is trimmed.
console.log(escape(new MIMEType('a/b;\u212a=1;x=\u0100;y=1\u00a0;z="\u0007"')));
