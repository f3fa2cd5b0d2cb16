// A module's own `using` is a variable like its others: it can be exported, and functions see it.
const source = `
  using resource = { name: 'first', [Symbol.dispose]: () => console.log('disposed of first') };
  await using other = { name: 'second', [Symbol.asyncDispose]: async () => console.log('disposed of second') };
  export function names() { return [resource.name, other.name].join() }
  export { resource };
  console.log(names());`;
const { resource, names } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
console.log(resource.name, names());
