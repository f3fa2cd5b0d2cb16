// From markup to nodes.
const { insert } = require('native:changes');
const { build, parse } = require('native:markup');
const { newDocument } = require('native:records');
const { newFragment, newText } = require('../tree/nodes.js');

/** @typedef {import('native:records').Rec} Rec */

/** Elements in which even text without markup needs the parser. */
const PARTICULAR = /^(?:html|colgroup|frameset)$/;

/** @param {string} markup @param {Rec} context A document, or the element that it is meant for. */
function draftOf(markup, context) {
  const { doc } = context;
  const draft = newFragment(doc);
  if (doc === context) parse(draft, markup);
  else if (/[<&\r\0]/.test(markup) || PARTICULAR.test(context.name)) parse(draft, markup, context);
  else if (markup) insert(draft, newText(doc, markup));
  return draft;
}

/** Scripts in the result never run. @param {string} markup @param {Rec} context @param {Rec} parent */
function buildAll(markup, context, parent) {
  const [draft, open] = [draftOf(markup, context), [parent]];
  while (build(draft, open));
  return parent;
}

/** @param {string} markup @param {Rec} context */
const parseFragment = (markup, context) => buildAll(markup, context, newFragment(context));

/** @param {string} markup */
function parseDocument(markup) {
  const doc = newDocument(true);
  return buildAll(markup, doc, doc);
}

module.exports = { draftOf, parseFragment, parseDocument };
