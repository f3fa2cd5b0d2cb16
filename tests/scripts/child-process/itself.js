// A program that starts process.execPath gives it Node's command line.
const { spawnSync } = require('node:child_process');

function show(args, input) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { input, encoding: 'utf8' });
  console.log(status, JSON.stringify(stdout), /Cannot find module|careful/.exec(stderr)?.[0]);
}

show(['parts/arguments.js', '--timeout', '5', '-e', '--', '--help']);
show(['--no-warnings', '--max-old-space-size=100', 'parts/arguments', '--mode']);
show(['-r', './parts/arguments.js', '--eval=console.log(1)', 'a']);
show(['-e', 'console.log(process.argv.slice(1))', '--', '-x']);
show(['-p', '({ a: 1 })']);
show(['-p', '-e', 'const two = 2; two']);
show(['--input-type=module', '-e', 'console.log(typeof require, typeof import.meta)']);
show(['--import', 'data:text/javascript,globalThis.early = await 1', '-p', 'early']);
show(['--expose_gc', '-p', 'gc()']);
show(['-p', 'Object.keys(process.env).filter((name) => /PHASED_AS|NODE_CHANNEL/.test(name))']);
show([], 'console.log("from standard input")');
show(['parts/absent.js']);
for (const flags of [[], ['--no-warnings'], ['--disable-warning=Mine']])
  show([...flags, '-e', 'process.emitWarning("careful", "Mine")']);
console.log(/^v\d+\.\d+\.\d+\n$/.test(spawnSync(process.execPath, ['--version']).stdout));
for (const program of [process.execPath, '${RUNTIME}']) {
  const options = { shell: true, encoding: 'utf8', env: { RUNTIME: process.execPath } };
  console.log(spawnSync(`"${program}" parts/arguments.js --timeout 1`, options).stdout.trim());
}
