// The commonest errors are worded as in V8.
const settings = { paths: { home: 1 }, nothing: null };
const yes = true;

class Shop {
  till = {};
  open(hours) {
    return this.till.ring(hours, yes ? String(1) : 2);
  }
}

function callArgument(callback) {
  callback();
}

for (const fail of [
  () => settings.load(),
  () => settings.paths.home(settings.paths, [1].map(String)),
  () => settings.paths.join(...['a', 'b']),
  () => yes(),
  function () {
    settings.paths.keep(this);
  },
  () => new Shop().open(9),
  () => callArgument(7),
  () => Math.average(1, 2) + 1,
  () => settings.missing.deep,
  () => settings.nothing.deep,
  () => settings.missing[0],
  () => (settings.missing.deep = 1),
  () => (settings.nothing.deep = 1),
]) {
  try {
    fail();
  } catch (error) {
    console.log(`${error}`);
  }
}
