// Node takes about 120,000 arguments.
const numbers = Array.from({ length: 100_000 }, (_, i) => i);
const rest = (first, ...others) => first + others.length;
function last() {
  return arguments[arguments.length - 1];
}
function* generate(first, ...others) {
  yield others.at(-1) - first;
}
console.log(Math.max(...numbers), [].push(...numbers), String.fromCharCode.apply(null, numbers).length);
console.log(rest(...numbers), last(...numbers), generate(...numbers).next().value);
(async (...all) => (await null, all.length))(...numbers).then(console.log);
