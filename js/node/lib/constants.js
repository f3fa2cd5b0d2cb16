// node:constants, which old libraries use in place of those of `os`, `fs` and `crypto`.
const { constants } = require('../fs/constants.js');
const { dlopen, errno, priority, signals } = /** @type {Record<string, object>} */ (require('../os/constants.js'));

module.exports = Object.freeze({
  ...dlopen,
  ...errno,
  ...priority,
  ...signals,
  ...constants,
  ...require('../crypto/constants.js').fixed,
});
