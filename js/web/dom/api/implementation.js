// Documents other than the page's.
const { newDocument, wrap } = require('native:records');
const { defineInterface } = require('../../../webapi/interface.js');
const { fail } = require('../../exception.js');
const { parseDocument } = require('../markup/build.js');
const { newDoctype } = require('../tree/nodes.js');

class DOMParser {
  /** @param {unknown} markup @param {unknown} type */
  parseFromString(markup, type) {
    if (`${type}` !== 'text/html') fail('NotSupportedError', `phased's DOMParser reads text/html, and not ${type}.`);
    return wrap(parseDocument(`${markup}`));
  }
}

defineInterface(DOMParser);

/** @param {import('native:records').Rec} doc */
const implementationOf = (doc) => ({
  hasFeature: () => true,
  /** @param {unknown} [title] */
  createHTMLDocument(title = undefined) {
    const made = wrap(parseDocument('<!doctype html>'));
    if (title !== undefined) made.title = title;
    return made;
  },
  /** @param {unknown} ns @param {unknown} name @param {unknown} [doctype] */
  createDocument(ns, name, doctype = null) {
    const made = wrap(newDocument(false));
    if (doctype) made.appendChild(doctype);
    if (name !== null && name !== '') made.appendChild(made.createElementNS(ns, name));
    return made;
  },
  /** @param {unknown} name @param {unknown} publicId @param {unknown} systemId */
  createDocumentType: (name, publicId, systemId) => wrap(newDoctype(doc, `${name}`, publicId, systemId)),
});

module.exports = { DOMParser, implementationOf };
