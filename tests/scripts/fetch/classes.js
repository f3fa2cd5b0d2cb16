// modes: node browser
const show = (label, value) => console.log(`${label}: ${JSON.stringify(value)}`);

async function attempt(label, action) {
  try {
    show(label, await action());
  } catch (error) {
    show(`${label} threw`, [error.name, error.message]);
  }
}

(async () => {
  const headers = new Headers({ B: ' 1\t', a: '2' });
  headers.append('b', '3');
  headers.append('Set-Cookie', 'x');
  headers.append('set-cookie', 'y');
  show('headers', [[...headers], headers.get('B'), headers.has('c'), [...new Headers(headers).keys()]]);
  for (const [name] of headers) headers.delete(name);
  show('deleting while iterating', [...headers.keys()]);
  for (const init of [[['a']], 1, { 'a b': 'c' }, { a: 'b\nc' }]) await attempt('bad headers', () => new Headers(init));

  const bytes = new Uint8Array([97, 98]);
  const blob = new Blob([bytes, 'é', new Blob([bytes.buffer]), 1], { type: 'Text/Plain' });
  bytes[0] = 0;
  (await blob.bytes())[0] = 0;
  show('blob', [
    blob.size,
    blob.type,
    await blob.text(),
    await blob.slice(-3, -1, 'a/b').text(),
    blob.slice(5, 2).size,
  ]);
  let grown = new Blob();
  for (let i = 0; i < 20; i++) grown = new Blob([grown, 'x']);
  show('grown', (await new Response(grown.stream()).text()).length);
  const file = new File(['a'], 'n.txt', { lastModified: 5 });
  show('file', [file.name, file.lastModified, file instanceof Blob, `${file}`]);

  const form = new FormData();
  for (const name of ['a', 'b', 'a']) form.append(name, 1);
  form.set('a', blob);
  form.append('c', file, 'renamed');
  show(
    'form',
    [...form].map(([name, value]) => [name, value.name ?? value, value.size]),
  );
  const parse = async (body, type) => [...(await new Response(body, { headers: { 'content-type': type } }).formData())];
  await attempt('URL-encoded', () => parse('a=b+c&d=%C3%A9', 'application/x-www-form-urlencoded'));
  const part = '--x\r\ncontent-disposition: form-data; name="a;b"\r\n\r\n--y\r\n';
  await attempt('multipart', () => parse(`${part}--x--\r\n`, 'Multipart/Form-Data; boundary="x"'));
  await attempt('unfinished', () => parse(part, 'multipart/form-data; boundary=x'));
  await attempt('no form', () => parse('', 'text/plain'));

  const request = new Request('HTTP://Example.invalid:80/a/../b#c', { method: 'put', body: 'x', redirect: 'manual' });
  show('request', [
    request.url,
    request.method,
    request.redirect,
    request.mode,
    request.signal.aborted,
    [...request.headers],
  ]);
  const moved = new Request(request, { headers: { a: 'b' } });
  show('moved', [request.bodyUsed, moved.redirect, [...moved.headers], await moved.text()]);
  await attempt('credentials', () => new Request('http://a:b@example.invalid/'));

  const made = Response.json({ a: 1 }, { status: 201, statusText: 'Made' });
  const copy = made.clone();
  made.headers.set('x', 'y');
  show('made', [made.status, made.statusText, made.type, [...copy.headers], await made.json(), await copy.text()]);
  const redirect = Response.redirect('http://example.invalid', 308);
  show('others', [
    Response.error().type,
    Response.error().ok,
    redirect.status,
    [...redirect.headers],
    new Response().body,
  ]);
  for (const init of [{ status: 99 }, { status: 204 }]) await attempt('bad response', () => new Response('a', init));
  const locked = new Response('a');
  locked.body.getReader();
  await attempt('locked', () => locked.text());

  const describe = async (url, init) => {
    const response = await fetch(url, init);
    return [response.status, response.headers.get('content-type'), await response.text()];
  };
  const urls = [
    'data:,a%20b#c',
    'data:;charset=X;base64,YQ',
    'data:A/B;c="d e",é',
    'data:;base64,@',
    'data:a',
    'about:blank',
    'ftp://127.0.0.1/',
  ];
  for (const url of urls) await attempt(url, () => describe(url));
  const url = URL.createObjectURL(blob);
  await attempt('object URL', () => describe(url));
  await attempt('a range of it', () => describe(url, { headers: { range: 'bytes=1-3' } }));
  const begun = describe(url);
  URL.revokeObjectURL(url);
  await attempt('revoked after the call', () => begun);
  await attempt('revoked', () => describe(url));
  for (const integrity of ['sha256-ypeBEsobvcr6wjGzmiPcTaeG7/gUfE5yuYB3ha/uSLs=', 'sha256-AAAA', 'md5-unknown']) {
    await attempt(integrity, () => describe('data:,a', { integrity }));
  }
})();
