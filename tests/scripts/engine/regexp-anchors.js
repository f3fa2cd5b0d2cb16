// Takes many minutes if an anchored pattern is tried at every position of a long text.
let words = 0;
for (let rest = 'word '.repeat(100_000); rest; rest = rest.slice(5)) {
  if (!/^\d+|^(?:-|\+)/.test(rest) && !/(\r?\n|[;,])$/.test(rest)) words++;
}
console.log(words);

const patterns = [
  /^x/,
  /^b/,
  /^b|c/,
  /(^b)?c/,
  /(?:^x|^b)+/,
  /^b/m,
  /(?<=^x+)a/,
  /(?!^)x/,
  /^$/,
  /$/,
  /c$/,
  /b$/m,
  /b?c$/,
  /a|c$/,
  /(b|\nb)c$/,
  /x.*$/s,
  /[a-c]+$/,
  /(?<=b)c$/,
  /\S\S$/,
  /..$/u,
  /😀$/u,
  /C$/i,
  /c$/y,
];
for (const ending of ['ab\nbc', 'a😀😀']) {
  const text = 'x'.repeat(300) + ending;
  console.log(patterns.map((pattern) => text.search(pattern)).join());
}
console.log(JSON.stringify(['xxx'.replace(/^x/g, 'y'), 'xxx'.split(/^x/), 'x'.repeat(300).match(/x?$/g)]));
