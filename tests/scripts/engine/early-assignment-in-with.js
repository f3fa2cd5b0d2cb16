for (const source of ['with ({}) a = 1; let a', 'with ({}) { [a = 1] = []; let a; }', 'let a; with ({}) a = 1; return a']) {
  try {
    console.log(new Function(source)());
  } catch (error) {
    console.log(error.name);
  }
}
