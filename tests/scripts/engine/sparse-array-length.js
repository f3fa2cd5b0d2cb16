for (const count of [10, 30, 1000]) {
  const list = [];
  for (let i = 0; i < count; i++) list[1000 + i * 100] = i;
  list.length = 1001;
  console.log(Object.keys(list));
}
