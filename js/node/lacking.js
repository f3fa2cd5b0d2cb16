// Stand-ins for the members of a module that we lack.

/** A function, or constructor, that throws an error with this name in it. @param {string} name */
function lacking(name) {
  return function () {
    throw require('../format/errors.js').unsupported(name);
  };
}

module.exports = { lacking };
