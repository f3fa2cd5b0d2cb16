// Proxies of our own that stand for a platform's exotic objects, such as process.env. They print and clone as plain ones.

/** @type {WeakSet<object>} */
const exotic = new WeakSet();

module.exports = { exotic };
