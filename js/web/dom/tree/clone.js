const { link } = require('./change.js');
const { DOCUMENT, ELEMENT, contentOf, newDocument, newElement, newNode, stateOf } = require('./records.js');

/** @typedef {import('./records.js').Rec} Rec */

/** The parts of a node's state that a copy takes along. */
const COPIED = ['started', 'value', 'checked', 'indeterminate', 'publicId', 'systemId', 'attr'];

/** @param {Rec} node @param {Rec} doc */
function copyOf(node, doc) {
  if (node.type === DOCUMENT) return newDocument(node.state?.html);
  const copy =
    node.type === ELEMENT
      ? newElement(doc, node.name, node.ns ?? null, node.attrs?.map((attr) => ({ ...attr, node: undefined })) ?? null)
      : newNode(doc, node.type, node.name, node.data);
  if (node.prefix) copy.prefix = node.prefix;
  for (const key of node.state ? COPIED : []) {
    const value = node.state?.[key];
    if (value !== undefined) stateOf(copy)[key] = key === 'attr' ? { ...value, node: copy } : value;
  }
  return copy;
}

/** @param {Rec} node @param {boolean} deep @param {Rec} [doc] */
function clone(node, deep, doc = node.doc) {
  const top = copyOf(node, doc);
  const todo = deep ? [node, top] : [];
  while (todo.length) {
    const [to, from] = /** @type {Rec[]} */ ([todo.pop(), todo.pop()]);
    if (from.state?.content) todo.push(from.state.content, contentOf(to));
    for (let child = from.first; child; child = child.next) {
      const copy = copyOf(child, top.doc);
      link(to, copy, null);
      if (child.first || child.state) todo.push(child, copy);
    }
  }
  return top;
}

module.exports = { clone };
