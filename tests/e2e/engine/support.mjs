// What the tests of the engine's source share.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { succeed } from '../packaging/support.mjs';
import { build, folderWith } from '../support.mjs';

export const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

/** The archive that the build under test was made from. */
export const archive = readFileSync(path.join(build, 'Makefile'), 'utf8').match(/^ENGINE_SOURCE = (.*)/m)[1];

/** A small archive with these files in its top folder. */
export async function archiveWith(test, files) {
  const folder = folderWith(
    test,
    Object.fromEntries(Object.entries(files).map(([name, text]) => [`top/${name}`, text])),
  );
  await succeed('tar', ['-czf', 'source.tar.gz', 'top'], { cwd: folder });
  return path.join(folder, 'source.tar.gz');
}
