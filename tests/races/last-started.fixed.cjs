// The reads are counted as they finish.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const scratchFile = require('./scratch.cjs');

function readAll(files, callback) {
  const texts = [];
  let left = files.length;
  files.forEach((file, index) => {
    fs.readFile(file, 'utf8', (error, text) => {
      if (error) throw error;
      texts[index] = text;
      if (--left === 0) callback(texts);
    });
  });
}

const files = ['a', 'b', 'c'].map((name) => scratchFile(name, name));
readAll(files, (texts) => assert.equal(texts.join(''), 'abc'));
