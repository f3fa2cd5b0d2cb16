// A DOMException, whose class is loaded only when something fails.

/** @param {string} name @param {string} message @returns {Error} */
const exception = (name, message) => new (require('../webapi/dom-exception.js').DOMException)(message, name);

/** @param {string} name @param {string} message @returns {never} */
function fail(name, message) {
  throw exception(name, message);
}

module.exports = { exception, fail };
