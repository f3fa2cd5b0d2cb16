// How a test runner tells `phased explore` of its tests, so that each is searched by itself. Under `run` it does nothing.
//
//   if (!selects(title)) return;   // --grep leaves it out
//   const end = begin(title);      // before its beforeEach hooks
//   ...
//   end();                         // after its afterEach hooks
//
// The results reach --junit through report.js.
const explorer = require('native:explorer');

let running = 0;

/** Whether `--grep` picks a test. The parts of its title may be joined with ` > ` or a space. @param {string} title */
function selects(title) {
  const { grep } = explorer;
  return grep === undefined || title.includes(grep) || title.replaceAll(' > ', ' ').includes(grep);
}

/**
 * Returns the function to call when the test has ended. Tests that run at once are searched together.
 * @param {string} title
 * @param {number} [depth] How many tests it is a subtest of. Suites do not count.
 */
function begin(title, depth = 0) {
  explorer.testBegan(title, running++ === depth, depth > 0);
  return () => void running--;
}

module.exports = { begin, selects };
