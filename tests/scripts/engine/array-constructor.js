class List extends Array {
  get 0() {
    return 'inherited';
  }
}
console.log([...new List('a', 'b')]);
