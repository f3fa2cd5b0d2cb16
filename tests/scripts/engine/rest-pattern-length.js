console.log([(...[a, b]) => a + b, (a, ...{ length }) => a + length, (a, ...b) => a + b].map((f) => f.length));
