// Closing a pool waits for the query that is still checking its file.
const fs = require('node:fs/promises');
const scratchFile = require('./scratch.cjs');

class Pool {
  connections = [{ send: (text) => console.log('sent', text) }];
  #queries = [];

  async #send(file) {
    const { size } = await fs.stat(file);
    this.connections[0].send(`${size} bytes`);
  }

  query(file) {
    this.#queries.push(this.#send(file));
  }

  async close() {
    await Promise.all(this.#queries);
    this.connections = null;
  }
}

const pool = new Pool();
pool.query(scratchFile('rows', 'a,b'));
setTimeout(() => pool.close(), 20);
