// The tree is made of plain records. The objects that scripts see (api/) are made for them on demand.

const HTML = 'http://www.w3.org/1999/xhtml';
const SVG = 'http://www.w3.org/2000/svg';
const MATHML = 'http://www.w3.org/1998/Math/MathML';

const [ELEMENT, ATTRIBUTE, TEXT, INSTRUCTION, COMMENT, DOCUMENT, DOCTYPE, FRAGMENT] = [1, 2, 3, 7, 8, 9, 10, 11];

/**
 * @typedef {object} Attribute
 * @property {string} name With its prefix.
 * @property {string} value
 * @property {string} [ns]
 * @property {number} [line] In the page, of an event handler.
 * @property {Rec} [node] Its Attr, once a script has asked for one.
 */

/**
 * @typedef {object} Rec
 * @property {number} type
 * @property {string} name An element's local name, else the node's name.
 * @property {Rec} doc
 * @property {Rec | null} parent
 * @property {Rec | null} prev
 * @property {Rec | null} next
 * @property {boolean} live Whether it is in the page.
 * @property {Rec | null} [first]
 * @property {Rec | null} [last]
 * @property {string} [data]
 * @property {string | null} [ns]
 * @property {string} [prefix]
 * @property {Attribute[] | null} [attrs]
 * @property {Tally} [tally]
 * @property {any} [api]
 * @property {Record<string, any>} [state] What few nodes need; see `stateOf`.
 * @property {import('../api/observer.js').Registration[]} [observers]
 */

/** Kept for a parent once something counts its children. @typedef {{nodes: number, elements: number, changes: number}} Tally */

/** @param {Rec} doc @param {string} name @param {string | null} ns @param {Attribute[] | null} attrs @returns {Rec} */
const newElement = (doc, name, ns = HTML, attrs = null) => ({
  type: ELEMENT,
  name,
  doc,
  parent: null,
  prev: null,
  next: null,
  live: false,
  first: null,
  last: null,
  ns,
  attrs,
});

/** @param {Rec} doc @param {number} type @param {string} name @param {string} [data] @returns {Rec} */
const newNode = (doc, type, name, data) => ({
  type,
  name,
  doc,
  parent: null,
  prev: null,
  next: null,
  live: false,
  data,
});

/** @param {Rec} doc @param {string} data */
const newText = (doc, data) => newNode(doc, TEXT, '#text', data);
/** @param {Rec} doc @param {string} data */
const newComment = (doc, data) => newNode(doc, COMMENT, '#comment', data);
/** @param {Rec} doc */
const newFragment = (doc) => newNode(doc, FRAGMENT, '#document-fragment');

/** @param {Rec} doc @param {string} name @param {string} publicId @param {string} systemId @returns {Rec} */
const newDoctype = (doc, name, publicId, systemId) => ({
  ...newNode(doc, DOCTYPE, name),
  state: { publicId, systemId },
});

/** @param {boolean} html */
function newDocument(html) {
  const doc = newNode(/** @type {any} */ (null), DOCUMENT, '#document');
  return Object.assign(doc, { doc, state: { html } });
}

/** @param {Rec} node */
const stateOf = (node) => (node.state ??= Object.create(null));

/** @param {Rec | null | undefined} node @param {string} name */
const isTag = (node, name) => node?.name === name && node.ns === HTML;

/** Whether its names are without case. @param {Rec} element */
const foldsCase = (element) => element.ns === HTML && element.doc.state?.html;

/** @param {Rec} element */
const qualifiedName = ({ prefix, name }) => (prefix ? `${prefix}:${name}` : name);

/** Where an element's markup goes: a template keeps it apart. @param {Rec} node @returns {Rec} */
const contentOf = (node) =>
  node.name === 'template' && node.ns === HTML ? (stateOf(node).content ??= newFragment(node.doc)) : node;

/** The next node in tree order, within `root`. @param {Rec} node @param {Rec} root @returns {Rec | null} */
function following(node, root) {
  if (node.first) return node.first;
  for (; node !== root; node = /** @type {Rec} */ (node.parent)) if (node.next) return node.next;
  return null;
}

/** The next element after `node` and within `root` that passes. @param {Rec} root @param {(element: Rec) => unknown} test */
function findElement(root, test, node = root) {
  for (let at = following(node, root); at; at = following(at, root)) if (at.type === ELEMENT && test(at)) return at;
  return null;
}

/** @param {Rec} root @param {(element: Rec) => unknown} test */
function findElements(root, test) {
  const found = [];
  for (let at = following(root, root); at; at = following(at, root))
    if (at.type === ELEMENT && test(at)) found.push(at);
  return found;
}

/** The first element from `node` on, in one direction. @param {Rec | null | undefined} node @param {'next' | 'prev'} way */
function elementFrom(node, way) {
  while (node && node.type !== ELEMENT) node = node[way];
  return node ?? null;
}

/** The node itself or its nearest ancestor that passes. @param {Rec | null} node @param {(node: Rec) => unknown} test */
function nearest(node, test) {
  while (node && !test(node)) node = node.parent;
  return node;
}

/** @param {Rec} node */
const rootOf = (node) => /** @type {Rec} */ (nearest(node, (each) => !each.parent));

/** @param {Rec} outer @param {Rec | null} node */
const contains = (outer, node) => (outer.first ? !!nearest(node, (each) => each === outer) : outer === node);

/** @param {Rec} parent */
function childrenOf(parent) {
  const children = [];
  for (let child = parent.first; child; child = child.next) children.push(child);
  return children;
}

/** @param {Rec} parent */
function tallyOf(parent) {
  if (parent.tally) return parent.tally;
  const children = childrenOf(parent);
  const elements = children.filter((child) => child.type === ELEMENT).length;
  return (parent.tally = { nodes: children.length, elements, changes: 0 });
}

/** @param {Rec} root */
function textOf(root) {
  const parts = [];
  for (let at = following(root, root); at; at = following(at, root)) if (at.type === TEXT) parts.push(at.data);
  return parts.join('');
}

/** @param {Rec} element @param {string} name With its prefix. */
function findAttribute({ attrs }, name) {
  if (attrs) for (let i = 0; i < attrs.length; i++) if (attrs[i].name === name) return attrs[i];
  return undefined;
}

/** @param {Rec} element @param {string} name */
const attribute = (element, name) => findAttribute(element, name)?.value ?? null;

/** @param {Attribute} attr */
const localNameOf = ({ name, ns }) => (ns ? name.slice(name.indexOf(':') + 1) : name);

/** @param {string | null} text */
const words = (text) => text?.match(/[^\t\n\f\r ]+/g) ?? [];

/** The page's own document. */
const page = Object.assign(newDocument(true), { live: true });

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
  page,
  newElement,
  newNode,
  newText,
  newComment,
  newFragment,
  newDoctype,
  newDocument,
  stateOf,
  isTag,
  foldsCase,
  qualifiedName,
  contentOf,
  following,
  findElement,
  findElements,
  elementFrom,
  nearest,
  rootOf,
  contains,
  childrenOf,
  tallyOf,
  textOf,
  findAttribute,
  attribute,
  localNameOf,
  words,
};
