// What may go where in a tree, and what may be a name.
const { DOCTYPE, DOCUMENT, ELEMENT, ATTRIBUTE, FRAGMENT, TEXT, childrenOf, contains } = require('./records.js');

/** @typedef {import('./records.js').Rec} Rec */

/** @param {string} name @param {string} message @returns {never} */
function fail(name, message) {
  throw new (require('../../../shared/dom-exception.js').DOMException)(message, name);
}

/** @param {Rec} doc @param {Rec} node @param {Rec | null} next @param {(child: Rec) => boolean} stays */
function checkDocument(doc, node, next, stays) {
  const children = childrenOf(doc);
  const at = next ? children.indexOf(next) : children.length;
  const added = node.type === FRAGMENT ? childrenOf(node) : [node];
  const types = [...children.slice(0, at).filter(stays), ...added, ...children.slice(at).filter(stays)]
    .map(({ type }) => (type === DOCTYPE ? 'd' : type === ELEMENT ? 'e' : type === TEXT ? 't' : ''))
    .join('');
  if (!/^d?e?$/.test(types))
    fail('HierarchyRequestError', 'A document holds one doctype, then one element, and no text.');
}

/**
 * Throws unless `node` may go before `next`, in the place of the children that do not stay.
 * @param {Rec} parent @param {Rec} node @param {Rec | null} next @param {(child: Rec) => boolean} [stays]
 */
function checkInsertion(parent, node, next, stays) {
  const { type } = parent;
  if (type !== ELEMENT && type !== FRAGMENT && type !== DOCUMENT)
    fail('HierarchyRequestError', 'This node cannot have children.');
  if (node === parent || (node.first && node.live === parent.live && contains(node, parent))) {
    fail('HierarchyRequestError', 'The new child element contains the parent.');
  }
  if (next && next.parent !== parent) fail('NotFoundError', 'The reference node is not a child of this node.');
  if (node.type === DOCUMENT || node.type === ATTRIBUTE || (node.type === DOCTYPE && type !== DOCUMENT)) {
    fail(
      'HierarchyRequestError',
      `Nodes of type '${node.name}' may not be inserted inside nodes of type '${parent.name}'.`,
    );
  }
  if (type === DOCUMENT) checkDocument(parent, node, next, stays ?? (() => true));
}

const ELEMENT_NAME = /^(?:[a-zA-Z][^\0\t\n\f\r />]*|[:_\x80-\uffff][\w.:\x80-\uffff-]*)$/;
const ATTRIBUTE_NAME = /^[^\0\t\n\f\r />=]+$/;

/** @param {string} name @param {RegExp} form */
function checkName(name, form) {
  if (!form.test(name)) fail('InvalidCharacterError', `'${name}' is not a valid name.`);
  return name;
}

/**
 * Reads the arguments of a method whose name ends in NS.
 * @param {unknown} namespace @param {string} name @param {RegExp} form
 */
function splitName(namespace, name, form) {
  const ns = `${namespace ?? ''}` || undefined;
  const colon = name.indexOf(':');
  const prefix = colon < 0 ? undefined : checkName(name.slice(0, colon), ATTRIBUTE_NAME);
  const local = checkName(name.slice(colon + 1), form);
  const wrong =
    (prefix && !ns) ||
    (prefix === 'xml' && ns !== 'http://www.w3.org/XML/1998/namespace') ||
    ((prefix ?? name) === 'xmlns') !== (ns === 'http://www.w3.org/2000/xmlns/');
  if (wrong) fail('NamespaceError', `The namespace '${ns ?? ''}' does not suit the name '${name}'.`);
  return { ns, prefix, local };
}

module.exports = { fail, checkInsertion, checkName, splitName, ELEMENT_NAME, ATTRIBUTE_NAME };
