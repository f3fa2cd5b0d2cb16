// The listener is added after another await, by when the index may have said that it is ready.
const assert = require('node:assert/strict');
const { EventEmitter, once } = require('node:events');
const fs = require('node:fs/promises');
const { test } = require('node:test');
const scratchFile = require('./scratch.cjs');

class Index extends EventEmitter {
  async open(file) {
    await fs.access(file);
    this.words = (await fs.readFile(file, 'utf8')).split(' ');
    this.emit('ready');
  }
}

test('the index finds a word', async () => {
  const index = new Index();
  const opening = fs.readFile(scratchFile('query', 'loop'), 'utf8');
  index.open(scratchFile('words', 'event loop'));
  const query = await opening;
  await once(index, 'ready');
  assert.ok(index.words.includes(query));
});
