// Runs programs, under Node or phased. Each line of the input is a program as a JSON string, and is answered with
// a line that has its log. With a FILE, it prints the log of that program: ./dev run runner.cjs -- FILE
'use strict';
const { readFileSync } = require('node:fs');
const { createInterface } = require('node:readline');
const prelude = require('./prelude.cjs');

let current;
process.on('unhandledRejection', (reason) => current.log('unhandled', reason));
process.on('rejectionHandled', () => {});
// The engines word their messages differently, so none may get into a value.
Error.prototype.toString = function () {
  return this.name;
};

const jobsDone = () => new Promise((resolve) => setImmediate(resolve));

async function run(source) {
  const { helpers, lines, closures } = prelude();
  current = helpers;
  let program;
  try {
    program = new Function(...Object.keys(helpers), source);
  } catch (error) {
    return `refused with a ${error.name}`;
  }
  const globals = new Set(Object.keys(globalThis));
  helpers.attempt('end', () => program.apply({}, Object.values(helpers)));
  await jobsDone();
  for (const closure of closures.splice(0)) helpers.attempt('later', closure);
  await jobsDone();
  for (const name of Object.keys(globalThis)) if (!globals.has(name)) delete globalThis[name];
  return `${lines.join('\n')}\n`;
}

async function main(file) {
  if (file) return console.log(await run(readFileSync(file, 'utf8')));
  for await (const line of createInterface({ input: process.stdin })) {
    console.log(JSON.stringify(await run(JSON.parse(line))));
  }
}

main(process.argv[2]);
