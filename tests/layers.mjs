// Checks that each folder includes and requires only those below it, and that files form no large circle.
//
//   node tests/layers.mjs FILE...    from the project's root
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

// From the top down. Folders on one row may not use each other.
const ROWS = [
  ['cli'],
  ['daemon'],
  ['daemon/control', 'daemon/http'],
  ['daemon/status'],
  ['daemon/history'],
  ['daemon/notify', 'daemon/store'],
  ['daemon/jobs'],
  ['daemon/kinds'],
  ['daemon/config'],
  ['daemon/log'],
  ['daemon/time'],
  ['daemon/util'],
  ['inspect'],
  ['inspect/compare', 'inspect/play'],
  ['inspect/explore'],
  ['inspect/simulation'],
  ['inspect/trace'],
  ['inspect/viewer'],
  ['js'],
  ['js/node', 'js/web'],
  ['js/webapi'],
  ['js/format'],
  ['js/modules'],
  ['js/host'],
  ['js/engine'],
  ['process'],
  ['net'],
  ['phases'],
  ['loop'],
  ['base'],
  ['include'],
];

const MAX_CIRCLE = 3;

const layerOf = (file) => ROWS.flat().findLast((folder) => file.startsWith(`${folder}/`));
const rowOf = (layer) => ROWS.findIndex((row) => row.includes(layer));
const includesOf = (text) => [...text.matchAll(/^#include "(.*)"/gm)].map(([, name]) => name);
const named = (file, text, call) => [...text.matchAll(call)].map(([, name]) => path.join(path.dirname(file), name));

function fail(message) {
  console.error(message);
  process.exitCode = 1;
}

function checkLayers(file) {
  const text = readFileSync(file, 'utf8');
  for (const used of [...includesOf(text), ...named(file, text, /\b(?:require|import)\(['`](\.[^'`]*)/g)].filter(layerOf))
    if (layerOf(used) !== layerOf(file) && rowOf(layerOf(used)) <= rowOf(layerOf(file)))
      fail(`${file}: uses ${used}, which is not below ${layerOf(file)}/`);
}

/** For each C file, with its header as one: the files that it includes, or whose functions or data it names. */
function readUses() {
  const unitOf = (file) => file.replace(/\.[ch]$/, '');
  const sources = ROWS.flat()
    .filter((folder) => !folder.includes('/'))
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`))
    .filter((file) => /\.[ch]$/.test(file))
    .map((file) => {
      const text = readFileSync(file, 'utf8');
      return { file, text, code: text.replace(/\/\*[^]*?\*\/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'/g, '') };
    });
  // clang-format starts each definition in the first column.
  const definition = /^(?!static|extern|typedef)\w[^(=;{}]*?\b(ph_\w+)(?:\([^;{]*\)\n\{|(?:\[\w*\])* =)/gm;
  const definers = new Map(
    sources.flatMap(({ file, code }) => [...code.matchAll(definition)].map(([, name]) => [name, unitOf(file)])),
  );
  const uses = new Map(sources.map(({ file }) => [unitOf(file), new Set()]));
  for (const { file, text, code } of sources) {
    // A header that several files implement names all of them, and uses none.
    const names = file.endsWith('.c') ? (code.match(/(?<!struct |enum )\bph_\w+/g) ?? []) : [];
    for (const used of [...includesOf(text).map(unitOf), ...names.map((name) => definers.get(name))])
      if (uses.has(used)) uses.get(unitOf(file)).add(used);
  }
  return uses;
}

/** For each of our built-in modules, the files that it requires, at once or later. */
function readRequires() {
  const files = readdirSync('js', { recursive: true }).flatMap((name) => (name.endsWith('.js') ? `js/${name}` : []));
  return new Map(files.map((file) => [file, named(file, readFileSync(file, 'utf8'), /\brequire\('(\.[^']*)/g)]));
}

function checkCircles(uses) {
  const reach = new Map([...uses].map(([unit, used]) => [unit, new Set(used)]));
  // Iterating over a Set also visits what is added meanwhile.
  for (const reached of reach.values()) for (const unit of reached) uses.get(unit).forEach((next) => reached.add(next));
  for (const [unit, reached] of reach) {
    const circle = [...reached].filter((other) => reach.get(other).has(unit)).sort();
    if (circle.length <= MAX_CIRCLE || circle[0] !== unit) continue;
    fail(`${circle.length} files use each other in a circle: ${circle.join(', ')}`);
  }
}

const files = process.argv.slice(2).filter(layerOf);
files.forEach(checkLayers);
if (files.some((file) => /\.[ch]$/.test(file))) checkCircles(readUses());
if (files.some((file) => file.endsWith('.js'))) checkCircles(readRequires());
