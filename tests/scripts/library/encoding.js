// modes: node node10 browser
const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16)).join(' ');
const attempt = (action) => {
  try {
    return escape(action());
  } catch (error) {
    return error.name;
  }
};

console.log(hex(new TextEncoder().encode('aé€😀\ud800')));
for (const size of [0, 2, 3, 6, 7])
  console.log(JSON.stringify(new TextEncoder().encodeInto('aé😀b', new Uint8Array(size))));

for (const [label, ...bytes] of [
  ['utf8', 0xef, 0xbb, 0xbf, 0x61, 0xf0, 0x9f, 0x98, 0x80],
  [' UTF-8\n', 0xe2, 0x82, 0x61, 0xc0, 0x80, 0xed, 0xa0, 0x80, 0xf0, 0x9f],
  ['utf-16', 0xff, 0xfe, 0x3d, 0xd8, 0, 0xde, 0x61],
  ['utf-16be', 0xd8, 0x3d, 0, 0x61],
  ['latin1', 0x80, 0x81, 0xe9],
  ['cp1251', 0xcf, 0xf0],
  ['sjis', 0x82, 0xa0, 0x61],
  ['gbk', 0xba, 0xba],
  ['euc-kr', 0xb0, 0xa1],
  ['iso-2022-jp', 0x1b, 0x24, 0x42, 0x24, 0x22, 0x1b, 0x28, 0x42, 0x61],
]) {
  const decoder = new TextDecoder(label);
  const byByte = bytes.map((byte) => decoder.decode(Uint8Array.of(byte), { stream: true })).join('') + decoder.decode();
  const fatal = attempt(() =>
    new TextDecoder(label, { fatal: true, ignoreBOM: true }).decode(Uint8Array.from(bytes).buffer),
  );
  console.log(decoder.encoding, escape(byByte), fatal);
}
console.log(
  attempt(() => new TextDecoder('nope')),
  attempt(() => new TextDecoder().decode('text')),
);
for (const text of ['YQ==', ' Y Q ', 'YQ=', 'Y', '*', '/+8']) console.log(attempt(() => atob(text)));
console.log(
  btoa('é'),
  attempt(() => btoa('€')),
);
Array.fromAsync([1, Promise.resolve(2)], async (n, i) => n + i).then((list) =>
  console.log(list.join(), typeof Symbol.dispose),
);
