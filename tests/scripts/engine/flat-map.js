// An inner iterator is closed only if it is left unfinished.
function inner(name) {
  const values = [name].values();
  return { next: () => values.next(), return: () => (console.log('closed', name), {}) };
}
console.log(['a', 'b'].values().flatMap(inner).toArray().join());
console.log(
  ['c', 'd']
    .values()
    .flatMap(inner)
    .find((name) => name === 'd'),
);
