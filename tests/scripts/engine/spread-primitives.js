// Of the primitives, only strings have properties to spread.
for (const value of ['ab', '', 'é€', 1, 1n, true, Symbol('s'), null, undefined]) {
  console.log(JSON.stringify([{ ...value }, { 0: 'x', 5: 'y', ...value }, Object.assign({}, value)]));
  try {
    const { 0: first, ...rest } = value;
    console.log(JSON.stringify([first, rest]));
  } catch (error) {
    console.log(error.name);
  }
}
const long = 'x'.repeat(9000) + 'y'.repeat(1000);
console.log(Object.values({ ...long }).join('') === long);
