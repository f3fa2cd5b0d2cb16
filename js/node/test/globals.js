// Mocha's globals for any program under explore and its replays, as one may leave its tests to another file.
const { defineLazily } = require('../../host/lazy.js');

const NAMES = 'describe context xdescribe xcontext it specify xit xspecify before after beforeEach afterEach';

/** @type {object | undefined} */
let globals;

for (const name of NAMES.split(' '))
  defineLazily(globalThis, {
    [name]: () => Reflect.get((globals ??= require('./mocha/main.js').runOnDeclaration()), name),
  });
