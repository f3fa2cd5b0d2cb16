// Takes many minutes if unregister() searches the whole registry.
const registry = new FinalizationRegistry(() => {});
const other = new FinalizationRegistry(() => {});
const targets = Array.from({ length: 200_000 }, () => ({}));
for (const target of targets) registry.register(target, 0, target);
console.log(
  other.unregister(targets[0]),
  targets.every((target) => registry.unregister(target)),
);

// One token cancels all of its entries, though one holds the target of the next.
const token = Symbol('token');
targets.slice(0, 3).reduce((held, target) => (registry.register(target, held, token), target), 0);
other.register(targets[0], 0, token);
console.log(registry.unregister(token), registry.unregister(token), other.unregister(token));
