/* global base, at, attempt */
(async () => {
  const closed = async (name) => (await fetch(at('closed', { name }))).text();
  const start = (name, first = '') => {
    const controller = new AbortController();
    return [fetch(at('wait', { name, first }), { signal: controller.signal }), (reason) => controller.abort(reason)];
  };
  const named = (promise) => promise.catch((error) => error.name ?? error);

  await attempt('already', () => fetch(base, { signal: AbortSignal.abort('early') }));
  await attempt('at once', () => {
    const [response, abort] = start('once');
    abort();
    return named(response);
  });
  await attempt('before the response', async () => {
    const [response, abort] = start('head');
    await fetch(at('began', { name: 'head' }));
    abort('mine');
    return [await named(response), await closed('head')];
  });
  await attempt('timeout', () => named(fetch(at('wait', { name: 'never' }), { signal: AbortSignal.timeout(5) })));
  await attempt('while gathering', async () => {
    const [response, abort] = start('text', 'a');
    const text = (await response).text();
    abort('mine');
    return [await named(text), await closed('text')];
  });
  await attempt('before gathering', async () => {
    const [pending, abort] = start('unread', 'a');
    const response = await pending;
    abort();
    return [await closed('unread'), await named(response.text())];
  });
  await attempt('between reads', async () => {
    const [response, abort] = start('stream', 'a');
    const reader = (await response).body.getReader();
    await reader.read();
    abort('mine');
    return [await named(reader.closed), await named(reader.read()), await closed('stream')];
  });
  await attempt("a Request's signal", () => {
    const controller = new AbortController();
    const request = new Request(at('wait', { name: 'request' }), { signal: controller.signal });
    const response = fetch(request);
    controller.abort('mine');
    return Promise.all([named(response), request.signal.reason]);
  });
  await attempt('a data: URL', () => {
    const controller = new AbortController();
    const response = fetch('data:,a', { signal: controller.signal });
    controller.abort('mine');
    return named(response);
  });
  await attempt('cancelling', async () => {
    await (await start('cancel', 'a')[0]).body.cancel();
    return closed('cancel');
  });
  await attempt('cut by the peer', async () => {
    const text = named((await start('cut', 'a')[0]).text());
    await fetch(at('signal', { name: 'cut', how: 'cut' }));
    return text;
  });
})();
