const shared = [2];
const array = [1, shared, shared];
array.push(array, [3, array]);
console.log(array.join('-'), `${array}`, array.toLocaleString());

const failing = [Symbol('not a string')];
try {
  failing.join();
} catch (error) {
  failing[0] = error.name;
}
console.log(failing.join());
