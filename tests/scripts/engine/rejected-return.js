// V8 resumes the inner generator where the specification throws into it. Either way its `finally` runs.
async function* inner() {
  try {
    yield 1;
  } finally {
    console.log('inner closed');
  }
}
async function* outer() {
  yield* inner();
}

(async () => {
  for (const settle of ['reject', 'resolve']) {
    const generator = outer();
    await generator.next();
    await generator.return(Promise[settle]()).catch(() => {});
    console.log(await generator.next());
  }
})();
