const host = require('native:host');

/** @param {1 | 2} fd */
const printer =
  (fd) =>
  (/** @type {unknown[]} */ ...values) =>
    void host.write(fd, `${values.map(String).join(' ')}\n`);

module.exports = { console: { log: printer(1), error: printer(2) } };
