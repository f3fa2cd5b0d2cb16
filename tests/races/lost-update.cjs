// Two deposits read, add and write. The second can read before the first has written.
const assert = require('node:assert/strict');
const fs = require('node:fs/promises');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const scratchFile = require('./scratch.cjs');

class Account {
  constructor(file) {
    this.file = file;
  }

  async balance() {
    return Number(await fs.readFile(this.file, 'utf8'));
  }

  async deposit(amount) {
    await fs.writeFile(this.file, String((await this.balance()) + amount));
  }
}

test('both deposits count', async () => {
  const account = new Account(scratchFile('balance', '100'));
  await Promise.all([account.deposit(10), sleep(20).then(() => account.deposit(5))]);
  assert.equal(await account.balance(), 115);
});
