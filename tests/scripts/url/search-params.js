// modes: node browser
const say = (...values) => console.log(JSON.stringify(values));

say([...new URLSearchParams('?a=1+2&&b&=c&a=%E2%82%AC%zz%FF&d==')]);
say(`${new URLSearchParams({ a: "~!'()*-._ é\ud800", b: null })}`, `${new URLSearchParams(new Map([[1, 2]]))}`);

const url = new URL('http://a/?b=1&a=2&b=3#f');
const params = url.searchParams;
params.append('c', 'x y');
say(url.href, params.size, params.get('b'), params.getAll('b'), params.get('z'), params.has('b', '3'));
params.sort();
params.delete('b', '1');
params.set('a', '&');
say(url.search, [...params.keys()], [...params.values()]);
url.search = 'n=1';
say([...params], params === url.searchParams);
params.delete('n');
say(url, String(params.entries()));

const shrinking = new URLSearchParams('a=1&b=2&c=3');
for (const [name] of shrinking) shrinking.delete(name);
shrinking.forEach((value, name) => say(name, value));

for (const bad of [() => new URLSearchParams([['a']]), () => params.append('a'), () => params.get(Symbol())]) {
  try {
    bad();
  } catch (error) {
    say(error.name, error.code);
  }
}
