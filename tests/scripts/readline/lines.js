const { once } = require('events');
const readline = require('readline');
const { PassThrough, Readable, Writable } = require('stream');

const output = new Writable({
  write: (chunk, encoding, done) => done(console.log('output', JSON.stringify(`${chunk}`))),
});

async function linesOf(chunks) {
  const lines = [];
  for await (const line of readline.createInterface({ input: Readable.from(chunks), crlfDelay: Infinity }))
    lines.push(line);
  return lines;
}

async function main() {
  const bytes = Buffer.from('é\r\n\nmac\rpara\u2029last €');
  console.log(await linesOf([bytes]), await linesOf([...bytes].map((byte) => Buffer.of(byte))), await linesOf([]));
  console.log((await linesOf(Array(5).fill('line\n'.repeat(3000)))).length);

  const input = new PassThrough();
  const reader = readline.createInterface({ input, output, prompt: '$ ' });
  for (const event of ['line', 'pause', 'resume', 'close']) reader.on(event, (...args) => console.log(event, ...args));
  reader.question('name? ', (name) => (console.log('answer', name), reader.prompt()));
  reader.pause().write('typed\n');
  input.end('one\ntwo');
  await once(reader, 'close');
  try {
    reader.question('late? ', () => {});
  } catch (error) {
    console.log(error.code);
  }

  const keys = new PassThrough();
  const asker = require('readline/promises').createInterface({ input: keys, output });
  const controller = new AbortController();
  const abandoned = asker.question('first? ', { signal: controller.signal });
  controller.abort();
  console.log(await abandoned.catch((error) => error.name));
  setImmediate(() => keys.write('yes\n'));
  console.log(await asker.question('second? '));
  setImmediate(() => keys.destroy(new Error('unplugged')));
  console.log(
    await asker[Symbol.asyncIterator]()
      .next()
      .catch((error) => error.message),
  );

  readline.cursorTo(output, 1);
  readline.cursorTo(output, 1, 2);
  readline.moveCursor(output, -3, 4);
  readline.clearLine(output, -1);
  readline.clearScreenDown(output, () => console.log('cleared'));
  await new readline.promises.Readline(output).cursorTo(0).clearLine(0).commit();
}
main();
