// Each NAME here is a program with a race that its ordinary order hides; NAME.fixed is its mended twin.
import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const folder = fileURLToPath(new URL('.', import.meta.url));

export const races = readdirSync(folder)
  .filter((file) => file.includes('.fixed.'))
  .map((file) => ({
    name: file.split('.')[0],
    racy: folder + file.replace('.fixed', ''),
    fixed: folder + file,
    options: file.endsWith('.html') ? ['--click', '#buy'] : [],
  }));
