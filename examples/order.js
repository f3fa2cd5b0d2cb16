// Two timers that are due together, each with a promise.
for (const n of [1, 2]) {
  setTimeout(() => {
    console.log(`t${n}`);
    Promise.resolve().then(() => console.log(`p${n}`));
  }, 0);
}
