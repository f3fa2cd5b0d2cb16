// A loop of await.
async function sum(count) {
  let total = 0;
  for (let i = 0; i < count; i++) total += await (i & 7);
  return total;
}
sum(Number(process.argv[2])).then((total) => console.log(`total ${total}`));
