// Our modules know a node by its record. These add to native:records.
const { setAttribute } = require('native:changes');
const { following, newNode } = require('native:records');

const HTML = 'http://www.w3.org/1999/xhtml';
const SVG = 'http://www.w3.org/2000/svg';
const MATHML = 'http://www.w3.org/1998/Math/MathML';

const [ELEMENT, ATTRIBUTE, TEXT, INSTRUCTION, COMMENT, DOCUMENT, DOCTYPE, FRAGMENT] = [1, 2, 3, 7, 8, 9, 10, 11];

/** @typedef {import('native:records').Rec} Rec */

/** @param {unknown} doc @param {string} name */
const newElement = (doc, name) => newNode(doc, ELEMENT, name, null, HTML);
/** @param {unknown} doc @param {unknown} data */
const newText = (doc, data) => newNode(doc, TEXT, '#text', data);
/** @param {unknown} doc @param {unknown} data */
const newComment = (doc, data) => newNode(doc, COMMENT, '#comment', data);
/** @param {unknown} doc */
const newFragment = (doc) => newNode(doc, FRAGMENT, '#document-fragment');

/** @param {Rec} node */
const stateOf = (node) => (node.state ??= Object.create(null));

/** @param {Rec | null | undefined} node @param {string} name */
const isTag = (node, name) => node?.name === name && node.ns === HTML;

/** @param {Rec} node */
const prefixOf = ({ qualified, name }) => qualified.slice(0, -name.length - 1) || null;

/** @param {Rec} root @param {(element: Rec) => unknown} test */
function findElement(root, test) {
  for (let at = following(root, root); at; at = following(at, root)) if (at.type === ELEMENT && test(at)) return at;
  return null;
}

/** The node itself or its nearest ancestor that passes. @param {Rec | null} node @param {(node: Rec) => unknown} test */
function nearest(node, test) {
  while (node && !test(node)) node = node.parent;
  return node;
}

/** @param {Rec | null} parent @param {(child: Rec) => unknown} test */
function findChild(parent, test) {
  let child = parent?.first ?? null;
  while (child && !test(child)) child = child.next;
  return child;
}

/** The head or the body. @param {Rec} doc @param {string} name */
function partOf({ firstElement }, name) {
  return isTag(firstElement, 'html') ? findChild(firstElement, (child) => isTag(child, name)) : null;
}

/** @param {string | null} text @returns {string[]} */
const words = (text) => text?.match(/[^\t\n\f\r ]+/g) ?? [];

/** @param {Rec} doc @param {string} name @param {unknown} publicId @param {unknown} systemId */
function newDoctype(doc, name, publicId, systemId) {
  const doctype = newNode(doc, DOCTYPE, name);
  setAttribute(doctype, 'publicId', `${publicId}`);
  setAttribute(doctype, 'systemId', `${systemId}`);
  return doctype;
}

module.exports = {
  HTML,
  SVG,
  MATHML,
  ELEMENT,
  ATTRIBUTE,
  TEXT,
  INSTRUCTION,
  COMMENT,
  DOCUMENT,
  DOCTYPE,
  FRAGMENT,
  newElement,
  newText,
  newComment,
  newFragment,
  newDoctype,
  stateOf,
  isTag,
  prefixOf,
  findElement,
  findChild,
  nearest,
  partOf,
  words,
};
