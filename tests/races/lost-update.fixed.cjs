// Two deposits read, add and write, one after the other.
const assert = require('node:assert/strict');
const fs = require('node:fs/promises');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const scratchFile = require('./scratch.cjs');

class Account {
  #last = Promise.resolve();

  constructor(file) {
    this.file = file;
  }

  async balance() {
    return Number(await fs.readFile(this.file, 'utf8'));
  }

  deposit(amount) {
    const update = async () => fs.writeFile(this.file, String((await this.balance()) + amount));
    return (this.#last = this.#last.then(update));
  }
}

test('both deposits count', async () => {
  const account = new Account(scratchFile('balance', '100'));
  await Promise.all([account.deposit(10), sleep(20).then(() => account.deposit(5))]);
  assert.equal(await account.balance(), 115);
});
