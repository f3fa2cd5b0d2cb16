// Asks phased and Node 26 which names they have, and rewrites the files that list them:
// the second half of docs/node-apis.md, and absent-names.js and absent-constants.js in js/node/modules.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { binary, root } from './e2e/support.mjs';

const MARK = '<!-- generated -->\n';
const WIDTH = 110;

/** Runs in both runtimes. Gives the globals, and for each name of each module its type, or its value if that is a boolean. */
function survey(ids) {
  const { builtinModules } = process.getBuiltinModule('module');
  const globals = Object.getOwnPropertyNames(globalThis).filter(
    (key) => !builtinModules.includes(key) || ['process', 'console', 'crypto'].includes(key),
  );
  const typeOf = (value) => (typeof value === 'boolean' ? value : typeof value);
  const [modules, constants] = [{}, {}];
  for (const id of ids ?? builtinModules) {
    const exports = process.getBuiltinModule(id) ?? {};
    modules[id] = Object.fromEntries(Object.keys(exports).map((key) => [key, typeOf(exports[key])]));
    constants[id] = exports.constants;
  }
  process.stdout.write(`\n${JSON.stringify({ globals, modules, constants, builtinModules })}\n`, () => process.exit(0));
}

const output = (program, args) => execFileSync(program, args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });
const ask = (program, ids) =>
  JSON.parse(/^\{"globals".*/m.exec(output(program, ['-e', `(${survey})(${JSON.stringify(ids)})`]))[0]);

const bare = (id) => id.replace('node:', '');
const split = (names, test) => [true, false].map((passes) => names.filter((name) => test(name) === passes));
const wrap = (text, indent = '') => text.replace(new RegExp(`(.{1,${WIDTH}})(?: |$)`, 'g'), `$1\n${indent}`).trimEnd();
const list = (names) =>
  names
    .toSorted()
    .map((name) => `\`${name}\``)
    .join(', ');

const [modules, absent] = split(ask(binary, []).builtinModules, (id) =>
  existsSync(path.join(root, 'js/node/lib', `${bare(id)}.js`)),
);
const ours = ask(binary, modules);
const theirs = ask(`${output(path.join(root, 'dev'), ['peer', 'node26']).trim()}/bin/node`, [...modules, ...absent]);
const [globals, absentGlobals] = split(theirs.globals, (name) => ours.globals.includes(name));

function absentEntry(id) {
  const types = theirs.modules[id];
  const lacked = Object.keys(types).filter((name) => !(name in (ours.modules[id] ?? {})));
  const [flags, others] = split(lacked, (name) => absent.includes(id) && typeof types[name] === 'boolean');
  const [functions, objects] = split(others, (name) => types[name] === 'function');
  const fields = Object.entries({ functions, objects })
    .filter(([, names]) => names.length)
    .map(([key, names]) => `    ${key}: \`${wrap(names.join(' '), '      ')}\`,\n`);
  if (flags.length) fields.push(`    flags: { ${flags.map((name) => `${name}: ${types[name]}`).join(', ')} },\n`);
  return absent.includes(id) || lacked.length ? `  '${bare(id)}': {\n${fields.join('')}  },\n` : '';
}

const globalsEntry = `  'globalThis': {\n    objects: \`${wrap(absentGlobals.join(' '), '      ')}\`,\n  },\n`;
writeFileSync(
  path.join(root, 'js/node/modules/absent-names.js'),
  `// The names that Node 26 exports and we lack. tests/node-apis.mjs writes this file.

/** @type {Record<string, {functions?: string, objects?: string, flags?: Record<string, boolean>}>} */
const names = {\n${[...absent, ...modules].map(absentEntry).join('')}${globalsEntry}};\n\nmodule.exports = names;\n`,
);

function constantsEntry(id) {
  const pairs = Object.entries(theirs.constants[id] ?? {}).map(([key, value]) => `${key}:${JSON.stringify(value)},`);
  return pairs.length ? `  '${bare(id)}': {\n    ${wrap(pairs.join(' '), '    ')}\n  },\n` : '';
}

writeFileSync(
  path.join(root, 'js/node/modules/absent-constants.js'),
  `// The constants of the modules that we lack, which libraries read as they load. tests/node-apis.mjs writes this file.

/** @type {Record<string, Record<string, string | number>>} */
const constants = {\n${absent.map(constantsEntry).join('')}};\n\nmodule.exports = constants;\n`,
);

const namesOf = (id) =>
  split(
    Object.keys(theirs.modules[id]).filter((name) => !name.startsWith('_')),
    (name) => name in ours.modules[id],
  );

function describe(id) {
  const [present, missing] = namesOf(id);
  const which = missing.length > present.length ? `They are ${list(present)}` : `It lacks ${list(missing)}`;
  return wrap(`- **\`${id}\`** has ${present.length} of ${present.length + missing.length} names. ${which}.`, '  ');
}

const [whole, partial] = split(modules, (id) => namesOf(id)[1].length === 0);
const ofTheLanguage = (await import('node:vm')).runInNewContext('Object.getOwnPropertyNames(globalThis)');
const ofTheScript = ['Float16Array', 'Iterator', 'require', 'module', 'exports', '__filename', '__dirname'];
const added = globals.filter((name) => !ofTheLanguage.includes(name) && !ofTheScript.includes(name));

const page = path.join(root, 'docs/node-apis.md');
writeFileSync(
  page,
  `${readFileSync(page, 'utf8').split(MARK)[0]}${MARK}
## Modules that have all of Node's names

${wrap(`${list(whole)}.`)}

## Modules that have some

${partial.map(describe).join('\n')}

## Modules that phased lacks

${wrap(`${list(absent)}.`)}

## Globals

${wrap(`Beside the language's own globals, phased has ${list(added)}.`)}

${wrap(`It lacks ${list(absentGlobals)}.`)}
`,
);
