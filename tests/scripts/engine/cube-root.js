const wrong = Array.from({ length: 2001 }, (_, i) => i - 1000).filter((root) => Math.cbrt(root ** 3) !== root);
console.log(wrong.length, [0.125, 2, Infinity, NaN].map(Math.cbrt).join(), Object.is(Math.cbrt(-0), -0));
