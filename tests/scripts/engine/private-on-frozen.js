// An object takes private members even when it is not extensible, and stays as closed as it was.
for (const close of [Object.preventExtensions, Object.seal, Object.freeze]) {
  class Base {
    constructor() {
      this.shown = 1;
      close(this);
    }
  }
  class Counter extends Base {
    #count = 0;
    get #next() {
      return this.#count + 1;
    }
    #step() {
      return (this.#count = this.#next);
    }
    twice() {
      return [this.#step(), this.#step()];
    }
  }
  const counter = new Counter();
  console.log(close.name, counter.twice(), Reflect.ownKeys(counter));
  console.log(Object.isExtensible(counter), Object.isSealed(counter), Object.isFrozen(counter));
}

class Stamp extends function (object) {
  return object;
} {
  #mark = 'marked';
  static read = (object) => object.#mark;
}
const list = Object.freeze([1, 2]);
console.log(Stamp.read(new Stamp(list)), list, Object.isFrozen(list));
try {
  new Stamp(list);
} catch (error) {
  console.log(error.name);
}
