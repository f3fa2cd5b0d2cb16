// An attempt that ends after stop() sets no retry timer.
const assert = require('node:assert/strict');
const fs = require('node:fs');

class Watcher {
  stopped = false;

  attempt(file) {
    assert.ok(!this.stopped, 'it tried again after it was stopped');
    fs.access(file, (missing) => {
      if (missing && !this.stopped) this.timer = setTimeout(() => this.attempt(file), 200);
    });
  }

  stop() {
    this.stopped = true;
    clearTimeout(this.timer);
  }
}

const watcher = new Watcher();
watcher.attempt(`${__filename}.lock`);
setTimeout(() => watcher.stop(), 20);
