// The iteration methods of an interface that holds names and values.

const ITERATOR = Object.getPrototypeOf(Object.getPrototypeOf([].values()));

/**
 * @param {Function} Class
 * @param {(object: any) => readonly [string, any][]} pairsOf Asked again at each step, so changes show.
 */
function definePairIteration(Class, pairsOf) {
  class PairIterator {
    #object;
    #pick;
    #index = 0;

    /** @param {object} object @param {(pair: [string, any]) => unknown} pick */
    constructor(object, pick) {
      pairsOf(object);
      this.#object = object;
      this.#pick = pick;
    }

    next() {
      const pair = pairsOf(this.#object)[this.#index];
      if (!pair) return { value: undefined, done: true };
      this.#index++;
      return { value: this.#pick(pair), done: false };
    }
  }
  Object.setPrototypeOf(PairIterator.prototype, ITERATOR);
  Reflect.deleteProperty(PairIterator.prototype, 'constructor');
  const tag = { value: `${Class.name} Iterator`, configurable: true };
  Object.defineProperty(PairIterator.prototype, Symbol.toStringTag, tag);

  const methods = {
    keys() {
      return new PairIterator(this, ([name]) => name);
    },
    values() {
      return new PairIterator(this, ([, value]) => value);
    },
    entries() {
      return new PairIterator(this, ([name, value]) => [name, value]);
    },
    /** @param {Function} callback @param {unknown} [thisArg] */
    forEach(callback, thisArg = undefined) {
      if (typeof callback !== 'function') throw new TypeError(`${Class.name}.forEach: Argument 1 is not a function.`);
      for (let i = 0, pair; (pair = pairsOf(this)[i]); i++) Reflect.apply(callback, thisArg, [pair[1], pair[0], this]);
    },
  };
  Object.assign(Class.prototype, methods);
  const iterate = { value: methods.entries, writable: true, configurable: true };
  Object.defineProperty(Class.prototype, Symbol.iterator, iterate);
}

module.exports = { definePairIteration };
