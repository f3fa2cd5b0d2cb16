// modes: browser
/* global base, at, show, attempt */
(async () => {
  const TYPES = ['loadstart', 'progress', 'abort', 'error', 'timeout', 'load', 'loadend'];
  /** Gives the request and its events, once it has ended. */
  function run(url, { method = 'GET', body, before, after, ...settings } = {}) {
    const request = Object.assign(new XMLHttpRequest(), settings);
    const events = [];
    request.addEventListener('readystatechange', () => events.push(request.readyState));
    for (const type of TYPES) {
      request.addEventListener(type, (event) => events.push(`${type} ${event.loaded}/${event.total}`));
      if (body)
        request.upload.addEventListener(type, (event) => events.push(`up ${type} ${event.loaded}/${event.total}`));
    }
    const ended = new Promise((resolve) => request.addEventListener('loadend', () => setTimeout(resolve)));
    request.open(method, url);
    before?.(request);
    request.send(body);
    events.push('sent');
    after?.(request, events);
    return ended.then(() => Object.assign(request, { events }));
  }
  const story = async (...args) => {
    const { events, readyState, status, statusText, response } = await run(...args);
    return [events.join(', '), readyState, status, statusText, response];
  };
  const nameOf = (action) => {
    try {
      return action();
    } catch (error) {
      return error.name;
    }
  };

  await attempt('text', () => story(at('reply', { text: 'é' })));
  await attempt('empty', () => story(at('reply', { status: 204 })));
  await attempt('missing', () => story(`${base}/nowhere`));
  await attempt('data', () => story('data:,abc'));
  await attempt('blob', () => story(URL.createObjectURL(new Blob(['abc']))));
  await attempt('upload', () => story(`${base}/count`, { method: 'POST', body: 'abcd' }));
  await attempt('failure', () => story(at('raw', { text: '' })));
  await attempt('timeout', () => story(at('wait', { name: 'never' }), { timeout: 5 }));
  await attempt('abort', () =>
    story(`${base}/count`, {
      method: 'POST',
      body: 'abcd',
      after: (request, events) => (request.abort(), events.push('aborted')),
    }),
  );
  for (const state of [2, 3, 4]) {
    await attempt(`abort in state ${state}`, async () => {
      let done;
      const onreadystatechange = ({ target }) => target.readyState === state && (target.abort(), setTimeout(done));
      let seen;
      run(at('reply', { text: 'a' }), { onreadystatechange, after: (request, events) => (seen = events) });
      await new Promise((resolve) => (done = resolve));
      return seen.join(', ');
    });
  }
  await attempt('in parts', async () => {
    const parts = [];
    const onprogress = ({ target }) => (parts.push(target.responseText), fetch(at('signal', { name: 'parts' })));
    // State 3 comes again only if the parts are 50 ms apart.
    return [
      await story(at('wait', { name: 'parts', first: 'x'.repeat(1100) }), { onprogress }).then((all) =>
        all[0].replace('0, 3, ', '0, '),
      ),
      parts.map((part) => part.length),
    ];
  });

  const response = async (query, settings) => (await run(at('reply', query), settings)).response;
  await attempt('json', () => response({ text: '{"a":"é"}' }, { responseType: 'json' }));
  await attempt('bad json', () => response({ text: '{' }, { responseType: 'json' }));
  await attempt('arraybuffer', async () => [
    ...new Uint8Array(await response({ hex: '00ff' }, { responseType: 'arraybuffer' })),
  ]);
  await attempt(
    'as a blob',
    async () => (await response({ text: 'a', 'content-type': 'a/b; charset=c' }, { responseType: 'blob' })).type,
  );
  await attempt('document', async () => {
    const page = await response({ text: '<p>a', 'content-type': 'text/html' }, { responseType: 'document' });
    return [page.querySelector('p').textContent, (await run(`${base}/echo`)).responseXML];
  });
  await attempt('charset', () => response({ hex: 'e9', 'content-type': 'text/plain; charset=latin1' }));
  await attempt('byte order mark', () => response({ hex: 'fffee900', 'content-type': 'text/plain; charset=latin1' }));
  await attempt('override', () =>
    response({ hex: 'e9' }, { before: (request) => request.overrideMimeType('a/b;charset=latin1') }),
  );

  const cookies = await run(`${base}/cookies#a`);
  show('headers', [
    cookies.getResponseHeader('X-TWICE'),
    cookies.getResponseHeader('set-cookie'),
    cookies.responseURL.replace(base, ''),
  ]);
  show('all headers', cookies.getAllResponseHeaders().replace(/: .*/g, ''));
  await attempt('request headers', async () => {
    const before = (request) =>
      ['x-a', 'X-A', 'content-length'].forEach((name, i) => request.setRequestHeader(name, i));
    const { headers, body } = (await run(`${base}/echo`, { method: 'put', body: 'abc', before, responseType: 'json' }))
      .response;
    return [headers['x-a'], headers['content-type'], body];
  });
  await attempt('redirect', async () =>
    (await run(at('reply', { status: 302, location: '/echo' }))).responseURL.replace(base, ''),
  );

  const fresh = new XMLHttpRequest();
  show('before open', [nameOf(() => fresh.send()), nameOf(() => fresh.setRequestHeader('a', 'b')), fresh.responseText]);
  show(
    'bad open',
    [
      ['a b', base],
      ['TRACE', base],
      ['GET', 'http://['],
    ].map((args) => nameOf(() => fresh.open(...args))),
  );
  fresh.open('GET', at('reply', { text: 'waited' }), false);
  show(
    'bad header',
    [
      ['a b', 'c'],
      ['a', 'b\nc'],
    ].map((args) => nameOf(() => fresh.setRequestHeader(...args))),
  );
  const order = [];
  for (const type of ['readystatechange', ...TYPES])
    fresh.addEventListener(type, () => order.push(`${type} ${fresh.readyState}`));
  queueMicrotask(() => order.push('microtask'));
  fresh.send();
  show('synchronous', [order, fresh.status, fresh.responseText]);
  fresh.open('GET', at('raw', { text: '' }), false);
  show('synchronous failure', [nameOf(() => fresh.send()), fresh.readyState, fresh.status]);
})();
