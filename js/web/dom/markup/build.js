// From gumbo's tokens to nodes.
const { parse, END, COMMENT, DOCTYPE, PLACE } = require('native:gumbo');
const { link, tellChildren, watchers } = require('../tree/change.js');
const records = require('../tree/records.js');

const {
  HTML,
  SVG,
  MATHML,
  ELEMENT,
  contentOf,
  newComment,
  newDoctype,
  newDocument,
  newElement,
  newFragment,
  newText,
  stateOf,
} = records;

/** @typedef {import('../tree/records.js').Rec} Rec */

const NAMESPACES = [HTML, SVG, MATHML];
/** Elements in which even text without markup needs the parser. */
const PARTICULAR = /^(?:html|colgroup|frameset)$/;

/** Adds nodes to a tree a stretch at a time, so that a script sees only the markup before it. */
class Builder {
  /** Whether a builder is inserting, and not a script. */
  static busy = false;

  #tokens;
  #at = 0;
  /** The open elements' parents. @type {Rec[]} */
  #outer = [];
  #open;

  /** @param {import('native:gumbo').Tokens} tokens @param {Rec} parent */
  constructor(tokens, parent) {
    this.#tokens = tokens;
    this.#open = parent;
  }

  /** The element that the next node goes into. */
  get open() {
    return this.#open;
  }

  /** Builds to the end of the next script element and returns it, or to the very end. */
  nextScript() {
    const tokens = this.#tokens;
    const outer = this.#outer;
    const { doc } = this.#open;
    let [at, open] = [this.#at, this.#open];
    let script = null;
    Builder.busy = true;
    while (at < tokens.length && !script) {
      const token = tokens[at++];
      let node;
      if (typeof token === 'string') {
        node = newText(doc, token);
      } else if (token < END) {
        node = newElement(doc, tokens[at++], NAMESPACES[token], tokens[at++]);
        if (node.name === 'script') stateOf(node).started = true;
      } else if (token === END) {
        if (open.name === 'script') script = open;
        open = /** @type {Rec} */ (outer.pop());
        continue;
      } else if (token === PLACE) {
        stateOf(open).place = { line: tokens[at++], column: tokens[at++] };
        continue;
      } else if (token === COMMENT) {
        node = newComment(doc, tokens[at++]);
      } else if (token === DOCTYPE) {
        node = newDoctype(doc, tokens[at++], tokens[at++], tokens[at++]);
      } else {
        throw new TypeError(`unknown token ${token}`);
      }
      link(open, node, null);
      if (watchers.length) tellChildren(open, [node], [], node.prev, null);
      if (node.type !== ELEMENT) continue;
      // The body's handlers are the window's, so they cannot wait until a script asks for the body.
      if (node.name === 'body' && node.attrs && node.live) require('../api/wrap.js').wrap(node);
      outer.push(open);
      open = node.name === 'template' ? contentOf(node) : node;
    }
    Builder.busy = false;
    this.#at = at;
    this.#open = open;
    return script;
  }
}

/** Scripts in the result never run. @param {import('native:gumbo').Tokens} tokens @param {Rec} parent */
function buildAll(tokens, parent) {
  const builder = new Builder(tokens, parent);
  while (builder.nextScript());
  return parent;
}

/** @param {string} markup @param {Rec} context */
function tokensInside(markup, context) {
  if (!/[<&\r\0]/.test(markup) && !PARTICULAR.test(context.name)) return markup ? [markup] : [];
  const namespace = NAMESPACES.indexOf(/** @type {string} */ (context.ns));
  return namespace < 0 ? parse(markup, 'body', 0) : parse(markup, context.name, namespace);
}

/** @param {string} markup @param {Rec} context The element that it is meant for. */
const parseFragment = (markup, context) => buildAll(tokensInside(markup, context), newFragment(context.doc));

/** @param {string} markup */
const parseDocument = (markup) => buildAll(parse(markup), newDocument(true));

module.exports = { Builder, tokensInside, parseFragment, parseDocument };
