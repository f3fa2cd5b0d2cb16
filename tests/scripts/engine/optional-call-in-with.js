// Templates compile to code like this.
const render = new Function('data', 'with (data) return [greet?.(), absent?.(), (() => greet?.(...[]))()]');
const data = {
  name: 'Ada',
  absent: null,
  greet() {
    return this.name;
  },
};
console.log(render(data));
