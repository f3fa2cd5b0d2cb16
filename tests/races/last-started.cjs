// The read that was started last is taken to be the one that finishes last.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const scratchFile = require('./scratch.cjs');

function readAll(files, callback) {
  const texts = [];
  files.forEach((file, index) => {
    fs.readFile(file, 'utf8', (error, text) => {
      if (error) throw error;
      texts[index] = text;
      if (index === files.length - 1) callback(texts);
    });
  });
}

const files = ['a', 'b', 'c'].map((name) => scratchFile(name, name));
readAll(files, (texts) => assert.equal(texts.join(''), 'abc'));
