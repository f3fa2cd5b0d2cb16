// A module's own `using` is a variable like its others: it can be exported, and functions see it.
const source = `
  using exported = { name: 'first', [Symbol.dispose]() {} };
  using plain = { name: 'second', [Symbol.dispose]: () => console.log('disposed of second') };
  await using awaited = { name: 'third', [Symbol.asyncDispose]: async () => console.log('disposed of third') };
  export function names() { return [exported.name, plain.name, awaited.name].join() }
  export { exported };
  console.log(names());`;
const { exported, names } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
console.log(exported.name, names());
