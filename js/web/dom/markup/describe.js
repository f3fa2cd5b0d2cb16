// Nodes in a few words, for the console and for traces.
const { attribute } = require('native:records');
const { endTag, startTag, textOf } = require('native:serialize');
const { ATTRIBUTE, ELEMENT, words } = require('../tree/nodes.js');

/** @typedef {import('native:records').Rec} Rec */

/** On one line, and no longer than `most`. @param {string} text @param {number} most */
function shorten(text, most) {
  const line = text.slice(0, 8 * most).replace(/\s+/g, ' ');
  return line.length > most || text.length > 8 * most ? `${line.slice(0, most - 1)}…` : line;
}

/** Such as `#box` or `li.done`. @param {Rec} node */
function label(node) {
  if (node.type !== ELEMENT) return node.data === null ? node.name : JSON.stringify(shorten(node.data, 40));
  const id = attribute(node, 'id');
  return shorten(id ? `#${id}` : [node.qualified, ...words(attribute(node, 'class'))].join('.'), 40);
}

/** Such as `<p id="note">Saved</p>`. @param {Rec} node */
function describe(node) {
  if (node.type === ATTRIBUTE) return `${node.qualified}=${JSON.stringify(shorten(`${node.data}`, 60))}`;
  if (node.type !== ELEMENT) return node.data === null ? node.name : `${node.name} ${label(node)}`;
  const inside = node.firstElement ? '…' : shorten(textOf(node), 40).trim();
  return `${shorten(startTag(node).slice(0, -1), 100)}>${inside}${endTag(node)}`;
}

module.exports = { describe, label, shorten };
