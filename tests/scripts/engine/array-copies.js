// The methods that copy an array read holes too, so a proxy needs no `has` trap for them.
const squares = new Proxy([], { get: (target, key) => (key === 'length' ? 3 : (target[key] ?? key ** 2)) });
console.log(squares.with(1, 'x'), squares.toSorted(), squares.toReversed(), squares.toSpliced(1, 1));
