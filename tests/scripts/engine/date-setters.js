// A part that is not a finite number makes the date invalid.
for (const part of ['FullYear', 'Month', 'Date', 'Hours', 'Minutes', 'Seconds', 'Milliseconds']) {
  const results = [`set${part}`, `setUTC${part}`].flatMap((setter) =>
    [[NaN], [undefined], [Infinity], [], [1, -Infinity]].map((values) => {
      const date = new Date(0);
      return `${Number.isNaN(date[setter](...values))}/${Number.isNaN(+date)}`;
    }),
  );
  console.log(part, results.join(' '));
}
