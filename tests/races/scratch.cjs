// A folder for a program's files, removed when it exits.
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'race-'));
process.on('exit', () => fs.rmSync(folder, { recursive: true }));

/** The path of a new file there. */
module.exports = function scratchFile(name, content = '') {
  fs.writeFileSync(path.join(folder, name), content);
  return path.join(folder, name);
};
