// Finding an element by its id, in the page or in a tree outside it.
const { byId, page } = require('native:records');
const { first } = require('native:selectors');

/** @param {import('native:records').Rec} root @param {string} id */
const findById = (root, id) =>
  root === page ? byId(id) : id ? first(require('./tests.js').hasValue('id', id), root) : null;

module.exports = { findById };
