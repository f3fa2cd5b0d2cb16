// node:test.
const { defineLazily } = require('../../host/lazy.js');
const { declarer, hookDeclarers } = require('../test/declare.js');
const { Suite, Test, currentParent } = require('../test/tree.js');

const test = declarer(Test, currentParent);
const suite = declarer(Suite, currentParent);

Object.assign(test, { test, it: test, suite, describe: suite }, hookDeclarers(currentParent));
defineLazily(test, { mock: () => new (require('../test/mock.js').MockTracker)() }, true);

module.exports = test;
