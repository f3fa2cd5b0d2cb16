// Takes many minutes if taking a match off the front copies the rest of the text.
const line = 'x'.repeat(199) + '\n';
let lines = 0;
for (let rest = line.repeat(100_000); rest; lines++) rest = rest.replace(/^#/, '').replace(/^x/, '').slice(199);
console.log(lines);
console.log(JSON.stringify([/a/, /b/, /abc/, /x/, /^/].map((pattern) => 'abc'.replace(pattern, ''))));
