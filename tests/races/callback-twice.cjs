// The first mirror to answer wins. If the backup has been asked by then, it answers too.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const scratchFile = require('./scratch.cjs');

function readFirst(primary, backup, callback) {
  const hedge = setTimeout(() => fs.readFile(backup, 'utf8', answer), 30);
  function answer(error, text) {
    clearTimeout(hedge);
    callback(error, text);
  }
  fs.readFile(primary, 'utf8', answer);
}

test('one mirror answers', (_t, done) => {
  readFirst(scratchFile('primary', 'data'), scratchFile('backup', 'data'), (error, text) => {
    assert.equal(text, 'data');
    done(error);
  });
});
