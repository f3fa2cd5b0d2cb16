// children.cjs FORM COUNT: starts COUNT child processes, or exchanges COUNT messages with one.
const cp = require('node:child_process');
const { once } = require('node:events');

const [form, count] = process.argv.slice(2);
const message = { id: 1, name: 'resize', sizes: [16, 32, 64], options: { quality: 0.8, strip: true } };

async function repeat(step) {
  for (let round = Number(count); round > 0; round--) await step();
}

async function talk(serialization) {
  const child = cp.fork(__filename, ['echo'], { serialization });
  let left = Number(count);
  child.on('message', () => (--left ? child.send(message) : child.disconnect())).send(message);
  await once(child, 'exit');
}

const forms = {
  sync: () => repeat(() => cp.spawnSync('/bin/true')),
  exec: () => repeat(() => new Promise((resolve) => cp.execFile('/bin/echo', ['hello'], resolve))),
  fork: () => repeat(() => once(cp.fork(__filename, ['idle']), 'exit')),
  output: () => repeat(() => once(cp.spawn('head', ['-c', '16M', '/dev/zero']).stdout.resume(), 'end')),
  json: () => talk('json'),
  advanced: () => talk('advanced'),
};

if (form === 'echo') process.on('message', (value) => process.send(value));
else if (form !== 'idle') forms[form]().then(() => console.log(count));
