const field = (name) => ({ valueOf: () => (console.log(name), 1) });
console.log(Date.UTC(NaN, field('month')), new Date(2000, Infinity, field('day')).getTime());

for (const bad of [NaN, Infinity, -Infinity]) {
  const lists = [0, 1, 2, 3, 4, 5, 6].map((at) => [2000, 1, 1, 1, 1, 1, 1].with(at, bad));
  console.log(lists.flatMap((list) => [Date.UTC(...list), new Date(...list).getTime()]).every(Number.isNaN));
}
