// Checks that each folder includes and requires only those below it.
//
//   node tests/layers.mjs FILE...    with paths from the project's root
import { readFileSync } from 'node:fs';
import path from 'node:path';

// From the top down. Folders on one row may not use each other.
const ROWS = [
  ['cli'],
  ['daemon'],
  ['inspect'],
  ['js'],
  ['js/node', 'js/web'],
  ['js/shared'],
  ['js/host'],
  ['js/engine'],
  ['net'],
  ['phases'],
  ['loop'],
  ['base'],
  ['include'],
];

const layerOf = (file) => ROWS.flat().findLast((folder) => file.startsWith(`${folder}/`));
const rowOf = (layer) => ROWS.findIndex((row) => row.includes(layer));

for (const file of process.argv.slice(2).filter(layerOf)) {
  const text = readFileSync(file, 'utf8');
  const included = [...text.matchAll(/^#include "(.*)"/gm)].map(([, name]) => name);
  const required = [...text.matchAll(/\b(?:require|import)\(['`](\.[^'`]*)/g)].map(([, name]) =>
    path.join(path.dirname(file), name),
  );
  for (const used of [...included, ...required].filter(layerOf)) {
    if (layerOf(used) === layerOf(file) || rowOf(layerOf(used)) > rowOf(layerOf(file))) continue;
    console.error(`${file}: uses ${used}, which is not below ${layerOf(file)}/`);
    process.exitCode = 1;
  }
}
