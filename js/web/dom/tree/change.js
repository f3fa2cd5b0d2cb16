// Every change to a tree ends here, unchecked, and is told to whoever watches.
const { ids, names, index } = require('./ids.js');
const { ELEMENT, FRAGMENT, childrenOf, findAttribute, following, newText } = require('./records.js');

/** @typedef {import('./records.js').Rec} Rec */
/** @typedef {import('./records.js').Attribute} Attribute */
/**
 * @typedef {object} Watcher
 * @property {(parent: Rec, added: Rec[], removed: Rec[], prev: Rec | null, next: Rec | null) => void} children
 * @property {(element: Rec, attr: Attribute, old: string | null, summary?: string) => void} attribute
 * @property {(node: Rec, old: string) => void} text
 */

/** Never changed. @type {Rec[]} */
const NONE = [];

/** @type {Watcher[]} */
const watchers = [];
/** Counts of changes anywhere, by which live collections know that they are stale. */
const changes = { elements: 0, attributes: 0 };
/** Scripts that have entered the page during this change. @type {Rec[]} */
const arrivals = [];

/** @param {Rec} parent @param {Rec} node @param {1 | -1} step */
function count({ tally }, { type }, step) {
  if (type === ELEMENT) changes.elements++;
  if (!tally) return;
  tally.changes++;
  tally.nodes += step;
  if (type === ELEMENT) tally.elements += step;
}

/** Tells a subtree its document and whether it is in the page. @param {Rec} root @param {Rec} doc @param {boolean} live */
function settle(root, doc, live) {
  for (let node = root; ;) {
    node.doc = doc;
    if (node.live !== live) {
      node.live = live;
      if (node.attrs) index(node, live ? 'add' : 'remove');
      if (live && node.name === 'script' && node.type === ELEMENT && !node.state?.started) arrivals.push(node);
    }
    const next = node.first ?? (node !== root && (node.next ?? following(node, root)));
    if (!next) return;
    node = next;
  }
}

/** @param {Rec} parent @param {Rec} node Without a parent. @param {Rec | null} next */
function link(parent, node, next) {
  const prev = (next ? next.prev : parent.last) ?? null;
  node.parent = parent;
  node.prev = prev;
  node.next = next;
  if (prev) prev.next = node;
  else parent.first = node;
  if (next) next.prev = node;
  else parent.last = node;
  count(parent, node, 1);
  if (parent.live || node.doc !== parent.doc) settle(node, parent.doc, parent.live);
}

/** @param {Rec} node With a parent. */
function unlink(node) {
  const { prev, next } = node;
  const parent = /** @type {Rec} */ (node.parent);
  if (prev) prev.next = next;
  else parent.first = next;
  if (next) next.prev = prev;
  else parent.last = prev;
  node.parent = node.prev = node.next = null;
  count(parent, node, -1);
  if (node.live) settle(node, node.doc, false);
}

/** @type {Watcher['children']} */
function tellChildren(parent, added, removed, prev, next) {
  if (!added.length && !removed.length) return;
  for (let i = 0; i < watchers.length; i++) watchers[i].children(parent, added, removed, prev, next);
}

/** @param {Rec} node */
function remove(node) {
  const { parent, prev, next } = node;
  if (!parent) return;
  unlink(node);
  if (watchers.length) tellChildren(parent, NONE, [node], prev, next);
}

/** @param {Rec} parent */
function unlinkChildren(parent) {
  if (!parent.first) return NONE;
  const children = childrenOf(parent);
  children.forEach(unlink);
  return children;
}

/** Takes a node, or a fragment's children, from where they are. @param {Rec} node */
function take(node) {
  if (node.type !== FRAGMENT) {
    if (node.parent) remove(node);
    return [node];
  }
  const children = unlinkChildren(node);
  tellChildren(node, [], children, null, null);
  return children;
}

/** A script runs once it is in the page and has something to run. @param {Rec} changed */
function startScripts(changed) {
  if (changed.name === 'script' && changed.live && !changed.state?.started) arrivals.unshift(changed);
  if (!arrivals.length) return;
  for (const script of arrivals.splice(0)) require('../../page/scripts.js').prepareInserted(script);
}

/**
 * Puts nodes that have no parent before `next`, in one change with those already unlinked from there.
 * @param {Rec} parent @param {Rec[]} nodes @param {Rec | null} next @param {Rec[]} removed
 */
function splice(parent, nodes, next, removed) {
  const prev = (next ? next.prev : parent.last) ?? null;
  for (let i = 0; i < nodes.length; i++) link(parent, nodes[i], next);
  if (watchers.length) tellChildren(parent, nodes, removed, prev, next);
  if (arrivals.length || parent.name === 'script') startScripts(parent);
}

/** @param {Rec} parent @param {Rec} node @param {Rec | null} next */
const insert = (parent, node, next) => splice(parent, take(node), next, NONE);

/** @param {Rec} child @param {Rec} node */
function replace(child, node) {
  const parent = /** @type {Rec} */ (child.parent);
  const next = child.next === node ? node.next : child.next;
  const nodes = take(node);
  if (child.parent) unlink(child);
  splice(parent, nodes, next, child === node ? [] : [child]);
}

/** @param {Rec} parent @param {Rec | null} node */
function replaceChildren(parent, node) {
  // Chromium counts a child that stays among the removed, in the one record.
  const nodes = !node ? [] : node.parent === parent ? [node] : take(node);
  splice(parent, nodes, null, unlinkChildren(parent));
}

/** @param {Rec} parent @param {string} text */
function setText(parent, text) {
  splice(parent, text ? [newText(parent.doc, text)] : NONE, null, unlinkChildren(parent));
}

/** @param {Rec} node @param {string} data */
function setData(node, data) {
  const old = /** @type {string} */ (node.data);
  node.data = data;
  for (let i = 0; i < watchers.length; i++) watchers[i].text(node, old);
}

/** @param {Rec} element @param {Attribute} attr @param {string | null} old @param {string | null} value @param {string} [summary] */
function attributeChanged(element, attr, old, value, summary) {
  const { name } = attr;
  if (name === 'class' || name === 'name') changes.attributes++;
  for (let i = 0; i < watchers.length; i++) watchers[i].attribute(element, attr, old, summary);
  if (element.live && (name === 'id' || name === 'name')) {
    const table = name === 'id' ? ids : names;
    table.remove(element, old);
    table.add(element, value);
  } else if (name === 'src') {
    startScripts(element);
  } else if (name[0] === 'o' && name[1] === 'n') {
    require('../api/handlers.js').followAttribute(element, name, value);
  }
}

/** @param {Rec} element @param {Attribute} attr One that it lacks. @param {string} [summary] */
function addAttribute(element, attr, summary) {
  (element.attrs ??= []).push(attr);
  attributeChanged(element, attr, null, attr.value, summary);
}

/** @param {Rec} element @param {Attribute} attr @param {string} value @param {string} [summary] */
function changeAttribute(element, attr, value, summary) {
  const old = attr.value;
  attr.value = value;
  attributeChanged(element, attr, old, value, summary);
}

/** @param {Rec} element @param {Attribute | undefined} attr */
function removeAttribute(element, attr) {
  if (!attr) return;
  element.attrs?.splice(element.attrs.indexOf(attr), 1);
  attributeChanged(element, attr, attr.value, null);
}

/**
 * @param {Rec} element
 * @param {string} name
 * @param {string | null} value Null removes it.
 * @param {string} [summary] What a trace should call the change.
 */
function setAttribute(element, name, value, summary) {
  const attr = findAttribute(element, name);
  if (value === null) removeAttribute(element, attr);
  else if (attr) changeAttribute(element, attr, value, summary);
  else addAttribute(element, { name, value }, summary);
}

module.exports = {
  watchers,
  changes,
  settle,
  link,
  tellChildren,
  insert,
  remove,
  replace,
  replaceChildren,
  setText,
  setData,
  addAttribute,
  changeAttribute,
  removeAttribute,
  attributeChanged,
  setAttribute,
};
