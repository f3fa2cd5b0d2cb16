// What a spread and Iterator.from() do to an iterator.
function logging(next) {
  return {
    get [Symbol.iterator]() {
      console.log('looked up');
      return () => ({ next, return: (...args) => (console.log('return', args), { done: true }) });
    },
  };
}

const failing = logging(() => {
  throw new Error('next failed');
});
for (const spread of [() => [...failing], () => Math.max(...failing), () => new Array(...failing)]) {
  try {
    spread();
  } catch (error) {
    console.log(error.message);
  }
}

const result = { done: false, value: 1, extra: 2 };
const wrapper = Iterator.from(logging((...args) => (console.log('next', args), result)));
console.log(wrapper.next('ignored') === result, wrapper.return('ignored'));
console.log(Iterator.from({ next: () => result }).return(), wrapper.take(2).toArray());
