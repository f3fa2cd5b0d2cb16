for (const source of ['a-b', 'a::b', 'a&&b', 'a/b', 'a==b', '[a-]', '[::]', '[/]', 'a]', 'a}']) {
  try {
    console.log(source, new RegExp(source, 'v').test(source));
  } catch (error) {
    console.log(source, error.name);
  }
}
