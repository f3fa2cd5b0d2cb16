// A module that once waited for an import holds up nothing later, and failure spreads from the leaf.
const url = (source) => `data:text/javascript,${encodeURIComponent(source)}`;
const importerOf = (target, rest = '') => url(`import ${JSON.stringify(target)}; ${rest}`);

const parent = importerOf(url('await 0'));
await import(parent);
await import(importerOf(parent, 'console.log("grandparent")'));

globalThis.gate = Promise.withResolvers();
const leaf = url('await gate.promise');
const imports = [];
for (const [name, target] of Object.entries({ leaf, root: importerOf(leaf) })) {
  imports.push(import(target).catch((error) => console.log(name, error)));
  await new Promise((resolve) => setTimeout(resolve));
}
globalThis.gate.reject('failed');
await Promise.all(imports);
