// modes: node browser
// CompressionStream and DecompressionStream.
const { log } = console;
const through = (chunks, stream) => new Blob(chunks).stream().pipeThrough(stream);

async function collect(stream) {
  const chunks = [];
  for await (const chunk of stream) chunks.push(chunk);
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

async function main() {
  const text = 'hello '.repeat(100_000);
  for (const format of ['gzip', 'deflate', 'deflate-raw', 'brotli']) {
    const packed = await collect(through([text], new CompressionStream(format)));
    const unpack = (...chunks) =>
      collect(through(chunks, new DecompressionStream(format))).then(
        (bytes) => new TextDecoder().decode(bytes) === text,
        (error) => error.name,
      );
    log(format, await unpack(packed), await unpack(packed.subarray(0, -2)), await unpack(packed, 'x'), await unpack());
  }
  try {
    new CompressionStream('zip');
  } catch (error) {
    log(error.name);
  }
  const { readable, writable } = new CompressionStream('gzip');
  const outcomes = await Promise.allSettled([writable.getWriter().write(1), readable.getReader().read()]);
  log(outcomes.map(({ reason }) => reason.name).join());
}
main();
