/* global base, at, attempt */
(async () => {
  const sent = async (init, input = `${base}/echo`) => {
    const { method, headers, body } = await (await fetch(input, init)).json();
    return [method, body, headers['content-type'], headers['content-length'], headers['transfer-encoding']];
  };
  const header = async (name, init) => (await (await fetch(`${base}/echo`, init)).json()).headers[name];
  const streamOf = (...chunks) => ReadableStream.from(chunks.map((text) => new TextEncoder().encode(text)));

  await attempt('plain', () => sent());
  for (const method of ['post', 'PUT', 'PATCH', 'DELETE', 'OPTIONS']) {
    await attempt(`${method} without a body`, () => sent({ method }));
    await attempt(`${method} with one`, () => sent({ method, body: 'é\0\ud800' }));
    await attempt('a GET after it', () => sent());
  }
  const bodies = [
    '',
    42,
    { a: 1 },
    new Uint8Array([0, 1, 255, 3]).subarray(1, 3),
    new Uint16Array([258]).buffer,
    new DataView(new Uint8Array([1, 2, 3]).buffer, 1),
    new Blob(['a', 'b'], { type: 'a/b' }),
    new Blob(['untyped']),
    new URLSearchParams({ a: 'b c' }),
  ];
  for (const body of bodies) await attempt('body', () => sent({ method: 'POST', body }));
  await attempt('own type', () =>
    sent({ method: 'POST', body: '{}', headers: { 'Content-Type': 'application/json' } }),
  );
  await attempt('stream', () => sent({ method: 'POST', body: streamOf('a', '', 'b'), duplex: 'half' }));
  await attempt('stream of known length', () =>
    sent({ method: 'PUT', body: streamOf('ab', 'c'), duplex: 'half', headers: { 'content-length': 3 } }),
  );
  await attempt('stream that is too short', () =>
    sent({ method: 'PUT', body: streamOf('ab'), duplex: 'half', headers: { 'content-length': 3 } }),
  );
  await attempt('stream without duplex', () => sent({ method: 'POST', body: streamOf('a') }));
  await attempt('generator', () =>
    sent({
      method: 'POST',
      body: (async function* () {
        yield 'a';
        yield new Uint8Array([98]);
      })(),
      duplex: 'half',
    }),
  );
  await attempt('stream that fails', () => {
    const body = new ReadableStream({ pull: (controller) => controller.error(new Error('no more')) });
    return sent({ method: 'POST', body, duplex: 'half' });
  });
  await attempt('a response as a body', async () => {
    const { body } = await fetch(at('bytes', { size: 3e6 }));
    return (await fetch(`${base}/count`, { method: 'POST', body, duplex: 'half' })).text();
  });
  await attempt('large body', async () =>
    (await fetch(`${base}/count`, { method: 'POST', body: new Uint8Array(5e6) })).text(),
  );

  const request = new Request(`${base}/echo`, { method: 'POST', body: 'once' });
  const copy = request.clone();
  await attempt('Request', () => sent(undefined, request));
  await attempt('the same Request', () => sent(undefined, request));
  await attempt('its clone', () => sent({ method: 'PUT' }, copy));
  await attempt('URL', () => sent(undefined, new URL('/echo', base)));
  for (const rest of ['/echo/../echo/a b?c d#e', '/echo/é?é', '/echo/%2e/x', '/echo//x?', "/echo?a='[b]'"]) {
    await attempt('path', async () => (await (await fetch(base + rest)).json()).url);
  }

  await attempt('joined', () =>
    header('x-a', {
      headers: [
        ['x-a', '1'],
        ['X-A', ' 2 '],
      ],
    }),
  );
  await attempt('empty', () => header('x-a', { headers: new Headers({ 'x-a': '' }) }));
  await attempt('latin1', () => header('x-a', { headers: { 'x-a': 'é\xff' } }));
  await attempt('own agent', () => header('user-agent', { headers: { 'User-Agent': 'mine' } }));
  await attempt('own accept', () => header('accept', { headers: { accept: 'a/b' } }));
  await attempt('no-store', () => header('cache-control', { cache: 'no-store' }));
  await attempt('referrer', () => header('referer', { referrer: 'http://localhost/secret' }));
  for (const headers of [
    { a: 'b\r\nc: d' },
    { a: 'b\0' },
    { 'a:': 'b' },
    { a: '€' },
    { 'transfer-encoding': 'chunked' },
  ]) {
    await attempt('bad header', () => sent({ headers }));
  }
  await attempt('wrong length', () => sent({ method: 'POST', body: 'abc', headers: { 'content-length': 5 } }));
  for (const method of ['GET /\r\n', 'connect', '']) await attempt('bad method', () => sent({ method }));
  await attempt('GET with a body', () => sent({ body: 'a' }));

  const form = new FormData();
  form.append('a "b"', 'line\nbreak é');
  form.append('file', new Blob([new Uint8Array([0, 13, 10, 255])], { type: 'a/b' }), 'é.bin');
  form.append('empty', '');
  await attempt('form', async () => {
    const back = await (await fetch(`${base}/mirror`, { method: 'POST', body: form })).formData();
    const file = back.get('file');
    return [[...back.keys()], back.get('a "b"'), back.get('empty'), file.name, file.type, [...(await file.bytes())]];
  });
})();
