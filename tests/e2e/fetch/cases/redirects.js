/* global base, other, at, attempt */
(async () => {
  const to = (location, status = 302, origin = base) => at('reply', { status, location, text: 'moved' }, origin);
  const code = (error) => error.message;

  for (const status of [301, 302, 303, 307, 308]) {
    for (const method of ['POST', 'PUT']) {
      await attempt(`${status} ${method}`, async () => {
        const echo = await (await fetch(to('/echo', status), { method, body: 'a' })).json();
        return [echo.method, echo.body, echo.headers['content-type']];
      });
    }
  }
  await attempt('303 HEAD', async () => (await fetch(to('/echo', 303), { method: 'HEAD' })).body);
  const headers = { Authorization: 'a', Cookie: 'b', 'Proxy-Authorization': 'c', 'X-Other': 'd' };
  const trips = {
    'same origin': to('/echo'),
    'another origin': to(`${other}/echo`),
    'there and back': to(to(`${base}/echo`, 302, other)),
  };
  for (const [label, url] of Object.entries(trips)) {
    await attempt(label, async () => {
      const echo = await (await fetch(url, { headers })).json();
      return Object.keys(headers).map((name) => echo.headers[name.toLowerCase()]);
    });
  }
  for (const location of ['echo?a=%20b&c=/:', '../echo/./x#y', '/echo/a b', `${base.slice(5)}/echo`]) {
    await attempt('location', async () => {
      const response = await fetch(to(location));
      return [response.redirected, response.url.replace(base, ''), (await response.json()).url];
    });
  }
  const locations = ['\\echo\\a', 'http:echo', `///${base.slice(7)}/echo`, '/x/%2e%2E/echo', "/echo?a b+'|{}%zz", '/echo?'];
  for (const location of [...locations, '/echo/caf\xc3\xa9?\xc3\xa9', `${base.replace('127.0.0.1', '0x7f.1')}/echo`]) {
    await attempt('odd location', async () => {
      const response = await fetch(to(location));
      return [response.url.replace(base, ''), (await response.json()).url];
    });
  }
  await attempt('manual', async () => {
    const response = await fetch(to('/echo'), { redirect: 'manual' });
    return [response.status, response.redirected, response.headers.get('location'), await response.text()];
  });
  await attempt('no location', async () => (await fetch(at('reply', { status: 302 }))).status);
  await attempt('refused', () =>
    fetch(to('/echo'), { redirect: 'error' }).catch((error) => [code(error), error.cause.message]),
  );
  await attempt('20 hops', async () => (await fetch(at('loop', { left: 20 }))).status);
  await attempt('21 hops', () => fetch(at('loop', { left: 21 })).catch((error) => [code(error), error.cause.message]));
  for (const location of ['file:///nowhere', 'data:,a', 'ftp://127.0.0.1/', 'http://[bad/']) {
    await attempt(location, () => fetch(to(location)).catch(code));
  }
  for (const status of [303, 307]) {
    await attempt(`a stream and ${status}`, () => {
      const init = { method: 'POST', body: new Blob(['a']).stream(), duplex: 'half' };
      return fetch(to('/echo', status), init).then((response) => response.status, code);
    });
  }
})();
