// Each symbol is kept only as the value of the one before it.
const map = new WeakMap();
function chain(key) {
  for (let i = 0; i < 300_000; i++) map.set(key, (key = Symbol()));
}
chain(Symbol());
console.log('freed a chain');

// Freeing the value frees a WeakRef to the key.
let key = Symbol();
const ref = [new WeakRef(key)];
map.set(key, ref.pop());
setTimeout(() => {
  key = undefined;
  console.log('freed a key', map.has(key));
});
