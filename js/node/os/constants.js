// os.constants.
const { describeErrno } = require('native:host');
const { numbers } = require('../process/signals.js');

const LAST_ERRNO = 133;

/** @param {object} values @returns {Record<string, any>} */
const table = (values) => Object.assign(Object.create(null), values);

const errno = table({});
for (let number = 1; number <= LAST_ERRNO; number++) {
  const [name] = describeErrno(-number);
  if (name) errno[name] = number;
}
Object.assign(errno, { ENOTSUP: errno.EOPNOTSUPP, EWOULDBLOCK: errno.EAGAIN });

module.exports = table({
  dlopen: table({ RTLD_LAZY: 1, RTLD_NOW: 2, RTLD_GLOBAL: 256, RTLD_LOCAL: 0, RTLD_DEEPBIND: 8 }),
  errno,
  signals: Object.freeze(table(Object.fromEntries(numbers))),
  priority: table({
    PRIORITY_LOW: 19,
    PRIORITY_BELOW_NORMAL: 10,
    PRIORITY_NORMAL: 0,
    PRIORITY_ABOVE_NORMAL: -7,
    PRIORITY_HIGH: -14,
    PRIORITY_HIGHEST: -20,
  }),
});
