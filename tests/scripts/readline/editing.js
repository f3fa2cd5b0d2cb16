// Seeded keys at a pretended terminal. The lines and the cursor must be Node's.
const readline = require('readline');
const { PassThrough } = require('stream');

const KEYS = [...'ab c.é', 'word ', '\x7f', '\x1b[D', '\x1b[C', '\x1b[A', '\x1b[B', '\x01', '\x05', '\x17', '\x1bb', '\x1bf', '\x1b[3~', '\r'];
let seed = 1;
const random = (count) => (seed = (seed * 48271) % 2147483647) % count;

for (let round = 0; round < 6; round++) {
  const input = new PassThrough();
  const reader = readline.createInterface({ input, output: new PassThrough().resume(), terminal: true });
  const lines = [];
  reader.on('line', (line) => lines.push(line));
  for (let count = 0; count < 60; count++) input.emit('data', KEYS[random(KEYS.length)]);
  console.log(JSON.stringify([lines, reader.line, reader.cursor, reader.getCursorPos()]));
  reader.close();
}

const input = new PassThrough();
let drawn = '';
const output = Object.assign(new PassThrough(), { columns: 12, write: (text) => (drawn += text) });
const completer = (line) => [['hello', 'help'].filter((word) => word.startsWith(line)), line];
const reader = readline.createInterface({ input, output, terminal: true, completer });
input.on('keypress', (text, key) => key.ctrl && console.log(text, key));
reader.question('? ', (answer) => console.log(answer));
for (const keys of ['h', '\t', '\t', ...'p me to wrap', '\x1b[1;5D', '\x0b', '\r', '\x04']) input.emit('data', keys);
console.log(JSON.stringify(drawn), reader.closed);
