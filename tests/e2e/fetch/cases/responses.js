/* global base, at, show, attempt */
(async () => {
  const reply = (query, init) => fetch(at('reply', query), init);
  const raw = async (text) => {
    const response = await fetch(at('raw', { text }));
    return [response.status, response.statusText, response.headers.get('a'), await response.text()];
  };

  const response = await fetch(`${base}/nowhere#part`);
  show('missing', [response.status, response.statusText, response.ok, response.type, response.url.replace(base, '')]);
  show('unused', response.bodyUsed);
  await attempt('text', () => response.text());
  show('used', [response.bodyUsed, response.body.locked]);
  await attempt('again', () => response.json());
  await attempt('change a header', () => response.headers.set('a', 'b'));

  const { headers } = await fetch(`${base}/cookies`);
  show('repeated', [
    headers.getSetCookie(),
    headers.get('X-Twice'),
    [...headers].filter(([name]) => /cookie|twice/.test(name)),
  ]);
  await attempt('json', async () => (await reply({ text: '\ufeff{"é":["😀"]}' })).json());
  await attempt('bad json', async () => (await reply({ text: '{' })).json().catch((error) => error.name));
  await attempt('bad UTF-8', async () => escape(await (await reply({ hex: '61ffeda08000e282' })).text()));
  await attempt('bytes', async () => [...(await (await reply({ hex: '00ff' })).bytes())]);
  await attempt('buffer', async () => (await (await fetch(at('bytes', { size: 300_001 }))).arrayBuffer()).byteLength);
  await attempt('empty', async () => (await (await reply({})).arrayBuffer()).byteLength);
  await attempt('blob', async () => (await (await reply({ text: 'a', 'content-type': 'A/B; C="d"' })).blob()).type);
  for (const packing of ['gzip', 'deflate', 'br'])
    await attempt(packing, async () => (await reply({ text: 'packed', packing })).text());
  await attempt('unknown coding', async () => (await reply({ text: 'as is', 'content-encoding': 'UTF-8' })).text());
  await attempt('packed after it', async () => (await reply({ text: 'packed', packing: 'gzip' })).text());
  await attempt('bad gzip', async () => (await reply({ text: 'not gzip at all', 'content-encoding': 'gzip' })).text());
  await attempt('HEAD', async () => (await reply({ text: 'abc' }, { method: 'HEAD' })).body);
  await attempt('GET after HEAD', async () => (await reply({ text: 'abc' })).text());
  for (const status of [204, 304])
    await attempt(status, async () => [(await reply({ status })).body, await (await reply({ status })).text()]);
  await attempt('clone', async () => {
    const first = await fetch(at('bytes', { size: 500_000 }));
    const second = first.clone();
    return [(await first.bytes()).length, second.bodyUsed, (await second.bytes()).at(-1)];
  });

  await attempt('until the close', () => raw('HTTP/1.0 200 Very well\r\nA:  é\r\n\r\nbody'));
  await attempt('interim', () =>
    raw('HTTP/1.1 103 Early\r\nA: hint\r\n\r\nHTTP/1.1 201 \r\nConnection: close\r\n\r\nx'),
  );
  await attempt('trailer', () =>
    raw('HTTP/1.1 200 OK\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nx\r\n0\r\nA: late\r\n\r\n'),
  );
  await attempt('cut short', () => raw('HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nabc'));
  await attempt('no answer', () => raw(''));
  await attempt('half a head', () => raw('HTTP/1.1 200 OK\r\nA: b\r\n'));
  await attempt('not HTTP', () => raw('SSH-2.0\r\n\r\n').catch((error) => [error.message, error.cause.name]));

  const live = (await fetch(at('wait', { name: 'live', first: 'first' }))).body
    .pipeThrough(new TextDecoderStream())
    .getReader();
  show('as it arrives', (await live.read()).value);
  await fetch(at('signal', { name: 'live' }));
  show('the rest', [(await live.read()).value, (await live.read()).done]);

  await attempt('into a buffer', async () => {
    const reader = (await fetch(at('bytes', { size: 200_000 }))).body.getReader({ mode: 'byob' });
    let size = 0;
    for (let read; !(read = await reader.read(new Uint8Array(7001))).done; size += read.value.length) {
      if (read.value[0] !== size % 251) return 'out of order';
    }
    return size;
  });
  await attempt('leaving a loop closes the connection', async () => {
    for await (const chunk of (await fetch(at('wait', { name: 'left', first: 'a' }))).body) if (chunk) break;
    return (await fetch(at('closed', { name: 'left' }))).text();
  });
})();
