// Appending to a string that was once a property's name makes a new name.
const formerKey = (number) => Object.keys({ ['k' + number]: 0 })[0];
const table = { k1x: 'one', k22x: 'two', k333x: 'three' };
console.log([1, 22, 333].map((number) => table[formerKey(number) + 'x']).join());
