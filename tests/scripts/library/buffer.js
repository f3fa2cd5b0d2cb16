const { isUtf8, transcode } = require('node:buffer');
const { StringDecoder } = require('node:string_decoder');
const show = require('./parts/show.cjs');

const memory = Uint8Array.of(1, 2, 3, 4).buffer;
const view = Buffer.from(memory, 1, 2);
view[0] = 9;
console.log(
  view,
  new Uint8Array(memory),
  view.slice(1),
  view.map((byte) => byte * 2),
  Buffer.from(view) instanceof Uint8Array,
);
console.log(
  Buffer.from([257, -1, '3']),
  Buffer.from(new String('ab')),
  Buffer.from(view.toJSON()),
  Buffer.from(Uint16Array.of(258)),
);
console.log(
  Buffer.concat([view, Uint8Array.of(5)], 5),
  Buffer.alloc(5, 'ab'),
  Buffer.copyBytesFrom(Uint16Array.of(258, 3), 1),
);
console.log(Buffer.from('abcabc').lastIndexOf('bc', -3), Buffer.from('\u6100ab', 'ucs2').indexOf('a', 0, 'ucs2'));
console.log(Buffer.isEncoding('UCS-2'), isUtf8(Buffer.of(0xc0, 0x80)), transcode(Buffer.from('é€'), 'utf8', 'latin1'));

show(() => Buffer.alloc(-1));
show(() => Buffer.from(1));
show(() => Buffer.from(memory, 5));
show(() => Buffer.concat([1]));
show(() => Buffer.alloc(2, 'zz', 'hex'));
show(() => view.indexOf({}));
show(() => view.readInt32LE());

function Legacy() {
  StringDecoder.call(this, 'utf8');
}
Legacy.prototype = Object.create(StringDecoder.prototype);
const decoder = new Legacy();
console.log([decoder.write(Buffer.of(0xe2, 0x82)), decoder.write(Buffer.of(0xac, 0xf0)), decoder.end()]);
