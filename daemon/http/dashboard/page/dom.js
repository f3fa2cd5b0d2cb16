// Makes elements, and brings the page up to date without disturbing its focus, selection or scrolling.
// Text only ever becomes a text node or an attribute's value, so nothing that a job prints is markup.
/* exported h, card, note, update */

/** @typedef {Element | string | false | null | undefined} Child */

const SHAPES = new Set(['svg', 'rect', 'path', 'title']);

/**
 * @param {string} tag
 * @param {Record<string, string | number | boolean | null | undefined>} attributes
 * @param {...Child} children
 */
function h(tag, attributes, ...children) {
  const element = SHAPES.has(tag)
    ? document.createElementNS('http://www.w3.org/2000/svg', tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes))
    if (value !== false && value != null) element.setAttribute(name, String(value));
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @param {string} title @param {...Child} children */
const card = (title, ...children) =>
  h('section', { class: 'card', 'aria-label': title, 'data-key': title }, h('h2', {}, title), ...children);

/** @param {string} text */
const note = (text) => h('p', { class: 'faint' }, text);

/** @param {Node} node */
const keyOf = (node) => `${node.nodeName} ${node instanceof Element ? node.getAttribute('data-key') : ''}`;

/** @param {Node} old @param {Node} fresh */
function updateNode(old, fresh) {
  if (old instanceof Text) {
    const text = fresh.nodeValue ?? '';
    if (text.startsWith(old.data)) old.appendData(text.slice(old.length));
    else old.data = text;
  } else if (old instanceof Element && fresh instanceof Element && !old.isEqualNode(fresh)) {
    for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    updateChildren(old, [...fresh.childNodes]);
  }
}

/** @param {Element} parent @param {Node[]} wanted */
function updateChildren(parent, wanted) {
  const spare = Map.groupBy(parent.childNodes, keyOf);
  const nodes = wanted.map((fresh) => {
    const old = spare.get(keyOf(fresh))?.shift();
    if (old) updateNode(old, fresh);
    return old ?? fresh;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  nodes.forEach((node, i) => node === parent.childNodes[i] || parent.insertBefore(node, parent.childNodes[i] ?? null));
}

/**
 * Makes the parent's children look like these. An element stays if its tag and `data-key` do.
 * @param {Element} parent @param {Element[]} children
 */
function update(parent, children) {
  const focused = document.activeElement;
  updateChildren(parent, children);
  // Moving a row takes the focus from it.
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
}
