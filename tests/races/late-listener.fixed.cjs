// The listener is added before anything is awaited.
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
  const ready = once(index, 'ready');
  const opening = fs.readFile(scratchFile('query', 'loop'), 'utf8');
  index.open(scratchFile('words', 'event loop'));
  const query = await opening;
  await ready;
  assert.ok(index.words.includes(query));
});
