// Mocha's globals, for explore and its replays.
const { defineLazily } = require('../../host/lazy.js');

const NAMES = 'describe context xdescribe xcontext it specify xit xspecify before after beforeEach afterEach';

for (const name of NAMES.split(' '))
  defineLazily(globalThis, { [name]: () => Reflect.get(require('./mocha.js'), name) });
