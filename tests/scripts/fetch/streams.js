// modes: node browser
const show = (label, value) => console.log(`${label}: ${JSON.stringify(value)}`);
const outcome = (promise) =>
  promise.then(
    (value) => ['fulfilled', value],
    (error) => ['rejected', error.message ?? error],
  );
const settle = () => new Promise((resolve) => setTimeout(resolve));

async function all(stream) {
  const chunks = [];
  for await (const chunk of stream) chunks.push(chunk);
  return chunks;
}

function counter(log, strategy) {
  let count = 0;
  return new ReadableStream(
    {
      pull: (controller) => controller.enqueue(log.push(`pull ${++count}`) && count),
      cancel: (reason) => void log.push(`cancel ${reason}`),
    },
    strategy,
  );
}

(async () => {
  let log = [];
  const stream = counter(log, new CountQueuingStrategy({ highWaterMark: 2 }));
  await settle();
  show('pulls to its mark', log.splice(0));
  for await (const chunk of stream.values({ preventCancel: true })) if (chunk) break;
  const reader = stream.getReader();
  show('goes on after a loop', (await reader.read()).value);
  reader.releaseLock();
  show('released', await outcome(reader.closed));

  const [left, right] = ReadableStream.from(['a', Promise.resolve('b')]).tee();
  show('tee', [await all(left), await all(right)]);
  const branches = counter((log = []), { highWaterMark: 0 }).tee();
  await Promise.all(branches.map((branch, i) => branch.cancel(i)));
  show('both branches cancel', log.at(-1));

  log = [];
  let finishWrite;
  const slow = new WritableStream({
    write: (chunk) =>
      new Promise((resolve, reject) => (log.push(`write ${chunk}`), (finishWrite = chunk < 2 ? resolve : reject))),
  });
  const piped = outcome(counter(log, { highWaterMark: 0 }).pipeTo(slow));
  for (const step of [1, 2]) {
    await settle();
    show(`back-pressure ${step}`, log.splice(0));
    finishWrite('full');
  }
  show('a failed write cancels the source', [await piped, log, slow.locked]);

  log = [];
  const controller = new AbortController();
  const stopped = new ReadableStream().pipeTo(
    new WritableStream({ abort: (reason) => void log.push(reason) }),
    controller,
  );
  controller.abort('stop');
  show('a signal', [await outcome(stopped), log]);

  const writer = new WritableStream(
    { write: settle, close: () => void log.push('closed') },
    { highWaterMark: 2 },
  ).getWriter();
  show('desired sizes', [
    writer.desiredSize,
    (writer.write(1), writer.desiredSize),
    (writer.write(2), writer.desiredSize),
  ]);
  await writer.close();
  show('after closing', [log.at(-1), await outcome(writer.write(3))]);

  const doubler = new TransformStream({
    start: (out) => out.enqueue('start'),
    transform: async (chunk, out) => out.enqueue(chunk * 2),
    flush: (out) => out.enqueue('end'),
  });
  show('transform', await all(ReadableStream.from([1, 2]).pipeThrough(doubler)));
  const thrower = new TransformStream({ transform: () => Promise.reject(new Error('no')) });
  show('a failed transform', await outcome(all(counter([]).pipeThrough(thrower))));

  const halves = ReadableStream.from(['a\ud83d', '\ude00', '\ud83d']).pipeThrough(new TextEncoderStream());
  const single = new TransformStream({
    transform: (bytes, out) => bytes.forEach((byte) => out.enqueue(Uint8Array.of(byte))),
  });
  show('text', await all(halves.pipeThrough(single).pipeThrough(new TextDecoderStream())));

  let next = 0;
  const filler = new ReadableStream({
    type: 'bytes',
    pull(source) {
      source.byobRequest.view[0] = next++;
      source.byobRequest.respond(1);
    },
  }).getReader({ mode: 'byob' });
  show('own buffer', [...(await filler.read(new Uint16Array(4), { min: 2 })).value]);
})();
