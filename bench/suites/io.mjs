// Files, sockets and streams from scripts.
import path from 'node:path';

// Name, form, file, usual count.
const READS = [
  ['readFileSync, 1 KB', 'sync', 'small', 10_000],
  ['readFileSync as text, 1 KB', 'text', 'small', 10_000],
  ['statSync', 'stat', 'small', 10_000],
  ['readFile, 1 KB', 'callback', 'small', 2000],
  ['promises.readFile, 1 KB', 'promise', 'small', 2000],
  ['promises.readFile, 16 MB', 'promise', 'large', 4],
  ['readFileSync as text, 16 MB', 'text', 'large', 4],
  ['createReadStream, 1 KB', 'stream', 'small', 300],
  ['createReadStream, 16 MB', 'stream', 'large', 4],
  ['readline, 1 KB', 'lines', 'small', 300],
  ['readline, 16 MB', 'lines', 'large', 1],
];

// Name, sockets, bytes in a message, usual count.
const ECHOES = [
  ['TCP echo, 64 bytes on one socket', 1, 64, 5000],
  ['TCP echo, 64 bytes on 200 sockets', 200, 64, 5000],
  ['TCP echo, 1 MB on one socket', 1, 1 << 20, 30],
];

export default async function (bench) {
  const line = `${'x'.repeat(127)}\n`;
  const folder = bench.folder({ small: line.repeat(8), large: line.repeat(1 << 17) });
  const compare = (name, size, script, ...args) =>
    bench.compare({
      name,
      size,
      contenders: (count) => bench.runtimes(bench.file(`scripts/${script}`), [...args, count]),
    });

  for (const [name, form, file, count] of READS) await compare(name, count, 'files.cjs', form, path.join(folder, file));
  for (const [name, sockets, bytes, count] of ECHOES) await compare(name, count, 'echo.cjs', sockets, bytes);
  await compare('objects through a pipeline', 20_000, 'streams.cjs');
}
