try {
  Object.freeze([1, 2, 3]).sort();
} catch (error) {
  console.log(error.name);
}

const list = [1, 2, 3];
console.log(list.sort((a, b) => (list.fill(0), a - b)));
