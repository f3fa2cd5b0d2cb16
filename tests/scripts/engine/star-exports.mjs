// Which names `export *` passes on: one binding reached in two ways is not ambiguous.
const url = (source) => `data:text/javascript,${encodeURIComponent(source)}`;
const quoted = (source) => JSON.stringify(url(source));
const stars = (...sources) => sources.map((source) => `export * from ${quoted(source)};`).join('');
const one = 'export let x = 1; export { x as alias }; export default 0;';
const two = 'export let x = 2;';

const barrels = {
  'two bindings': stars(one, two),
  'one module twice': stars(one, stars(one)),
  'by re-export': stars(one, `export { x } from ${quoted(one)}`),
  'by an alias': stars(one, `export { alias as x } from ${quoted(one)}`),
  'by import and export': stars(one, `import { x } from ${quoted(one)}; export { x }`),
  'hidden by the barrel': `${stars(one, two)} export let x = 3;`,
  'hidden on the way': stars(`${stars(one)} export let x = 3;`),
  'hidden on one way only': stars(`${stars(one)} export let x = 3;`, one),
  'ambiguous further down': stars(stars(one, two)),
};
for (const [name, source] of Object.entries(barrels)) {
  const named = await import(url(`export { x } from ${quoted(source)}`)).then(
    ({ x }) => x,
    (error) => error.name,
  );
  console.log(`${name}: ${named}; ${Object.keys(await import(url(source)))}`);
}
