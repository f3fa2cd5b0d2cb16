// However a scope is left, the next visit has variables of its own.
/* eslint-disable no-unreachable */
const cases = {
  continue(keep) {
    for (let i = 0; i < 3; i++) {
      keep(() => i);
      continue;
    }
  },
  'continue with no update'(keep) {
    for (let i = 0; i++ < 3; ) {
      keep(() => i);
      continue;
    }
  },
  'continue from a switch in an inner loop'(keep) {
    outer: for (let i = 0; i < 3; i++)
      for (const key in { a: 1 })
        switch (key) {
          default: {
            const both = key + i;
            keep(() => both + i);
            continue outer;
          }
        }
  },
  'continue through finally'(keep) {
    for (let i = 0; i < 6; i++)
      try {
        continue;
      } finally {
        keep(() => i);
        i++;
      }
  },
  throw(keep) {
    for (const letter of 'abc')
      try {
        const id = letter;
        keep(() => id);
        throw 1;
      } catch {
        // Only the way out matters.
      }
  },
  'throw from loops, a function and eval'(keep) {
    for (const letter of 'ab')
      try {
        for (let i = letter; ; )
          for (const key in { [letter]: 1 })
            for (const [item] of [letter]) {
              function named() {
                return named.letter;
              }
              named.letter = letter;
              keep(eval('() => i + key'));
              keep(() => i + key + item + named());
              null.x;
            }
      } catch {
        continue;
      }
  },
  'throw from catch'(keep) {
    for (const letter of 'abc')
      try {
        throw letter;
      } catch (caught) {
        const copy = caught;
        keep(() => caught + copy);
        throw 1;
      } finally {
        continue;
      }
  },
  'throw from finally'(keep) {
    for (const letter of 'abc')
      try {
        try {
          continue;
        } finally {
          const id = letter;
          keep(() => id);
          throw 1;
        }
      } catch {
        continue;
      }
  },
  'throw from the pattern of a catch'(keep) {
    for (const letter of 'abc')
      try {
        throw { letter };
      } catch ({ letter, [keep(() => letter)]: { missing } }) {
        keep(() => missing);
      } finally {
        keep(() => 'finally');
        continue;
      }
  },
  'a catch pattern starts uninitialized'(keep) {
    for (const thrown of [[1, 2], []])
      try {
        try {
          throw thrown;
        } catch ([first = second, second]) {
          keep(() => first + second);
        }
      } catch (error) {
        keep(() => error.name);
      }
  },
  'return that finally cancels'(keep) {
    for (const letter of 'abc')
      try {
        const id = letter;
        keep(() => id);
        return;
      } finally {
        continue;
      }
  },
  'throw from a class'(keep) {
    for (const letter of 'abc')
      try {
        void class Named {
          static #id = letter;
          static {
            keep(() => Named.#id);
            throw 1;
          }
        };
      } catch {
        continue;
      }
  },
  'throw from disposal'(keep) {
    for (const letter of 'abc')
      try {
        using resource = { letter, [Symbol.dispose]: () => null.x };
        keep(() => resource.letter);
      } catch {
        continue;
      }
  },
  'throw and return into a generator'(keep) {
    function* generate() {
      for (let i = 0; i < 4; i++)
        try {
          const id = i;
          yield () => id + i;
        } finally {
          continue;
        }
    }
    const generator = generate();
    for (const method of ['next', 'throw', 'return', 'next']) keep(generator[method]().value);
  },
  async 'rejection in for await'(keep) {
    for (const letters of ['a', 'b', 'c'])
      try {
        for await (const letter of letters) await Promise.reject(keep(() => letter));
      } catch {
        continue;
      }
  },
};

(async () => {
  for (const [name, run] of Object.entries(cases)) {
    const closures = [];
    await run((closure) => closures.push(closure));
    console.log(`${name}: ${closures.map((closure) => closure()).join(' ')}`);
  }
})();
