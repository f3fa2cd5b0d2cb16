// Rewrites the tables of docs/node-apis.md by asking phased and Node 26 which names they have.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { binary, root } from './e2e/support.mjs';

const MARK = '<!-- generated -->\n';

/** Runs in both runtimes. A stand-in for something absent is named after its `node:` path. */
async function survey(probe) {
  const real = (value) => !(typeof value === 'function' && String(value.name).startsWith('node:'));
  const { builtinModules } = process.getBuiltinModule('module');
  // Some functions exist only to refuse by name. With no arguments, the others do no harm.
  const usable = async (object, key) => {
    try {
      if (key.startsWith('_') || !real(object[key])) return false;
      if (probe && object !== process && typeof object[key] === 'function') {
        const isClass = /^[A-Z]/.test(key);
        await Promise.race([isClass ? new object[key]() : object[key](), 0]);
      }
      return true;
    } catch (error) {
      return error?.code !== 'ERR_FEATURE_UNAVAILABLE_ON_PLATFORM';
    }
  };
  const globals = Object.getOwnPropertyNames(globalThis).filter(
    (key) => !builtinModules.includes(key) || ['process', 'console', 'crypto'].includes(key),
  );
  const modules = {};
  for (const id of builtinModules.filter((name) => !name.startsWith('_'))) {
    const exports = process.getBuiltinModule(id);
    if (!exports || !real(exports)) continue;
    modules[id] = [];
    for (const key of Object.keys(exports)) if (await usable(exports, key)) modules[id].push(key);
  }
  process.stdout.write(`\n${JSON.stringify({ globals, modules })}\n`, () => process.exit(0));
}

const output = (program, args) => execFileSync(program, args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });
const ask = (program) =>
  JSON.parse(/^\{"globals".*/m.exec(output(program, ['-e', `(${survey})(${program === binary})`]))[0]);
const ours = ask(binary);
const theirs = ask(`${output(path.join(root, 'dev'), ['peer', 'node26']).trim()}/bin/node`);

const list = (names) =>
  names
    .toSorted()
    .map((name) => `\`${name}\``)
    .join(', ');
const split = (wanted, had) => [true, false].map((has) => wanted.filter((name) => had.includes(name) === has));

function row(id) {
  const [present, missing] = split(theirs.modules[id], ours.modules[id]);
  const members = missing.length > present.length ? `Only ${list(present)}` : `All but ${list(missing)}`;
  return `| \`${id}\` | ${present.length} of ${theirs.modules[id].length} | ${missing.length ? members : 'All'} |`;
}

const [modules, absent] = split(Object.keys(theirs.modules), Object.keys(ours.modules));
const [globals, absentGlobals] = split(theirs.globals, ours.globals);
const ofTheLanguage = (await import('node:vm')).runInNewContext('Object.getOwnPropertyNames(globalThis)');
const ofTheScript = ['Float16Array', 'Iterator', 'require', 'module', 'exports', '__filename', '__dirname'];

const page = path.join(root, 'docs/node-apis.md');
writeFileSync(
  page,
  `${readFileSync(page, 'utf8').split(MARK)[0]}${MARK}
## Modules

| Module | Exports | Which |
| --- | --- | --- |
${modules.map(row).join('\n')}

Absent: ${list(absent)}.

## Globals

Beside the language's own: ${list(split(globals, [...ofTheLanguage, ...ofTheScript])[1])}.

Absent: ${list(absentGlobals)}.
`,
);
