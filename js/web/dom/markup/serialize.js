// From nodes to HTML.
const { COMMENT, DOCTYPE, ELEMENT, HTML, INSTRUCTION, qualifiedName } = require('../tree/records.js');

/** @typedef {import('../tree/records.js').Rec} Rec */

const VOID = new Set(
  'area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr'.split(' '),
);
const RAW = new Set('style script xmp iframe noembed noframes noscript plaintext'.split(' '));
/** @type {Record<string, string>} */
const ENTITIES = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', '\xa0': '&nbsp;' };
const IN_TEXT = /[&<>\xa0]/g;
const IN_VALUE = /[&<>"\xa0]/g;

/** @param {string} character */
const entity = (character) => ENTITIES[character];

/** Searching for each character is quicker than starting a pattern. @param {string} text @param {RegExp} special */
function escape(text, special) {
  const plain = !(
    text.includes('&') ||
    text.includes('<') ||
    text.includes('>') ||
    text.includes('"') ||
    text.includes('\xa0')
  );
  return plain ? text : text.replace(special, entity);
}

/** @param {Rec} element */
function startTag(element) {
  const { attrs } = element;
  let tag = '<' + qualifiedName(element);
  for (let i = 0; attrs && i < attrs.length; i++)
    tag += ' ' + attrs[i].name + '="' + escape(attrs[i].value, IN_VALUE) + '"';
  return tag + '>';
}

/** @param {Rec} node */
function leaf({ type, name, data = '', parent }) {
  if (type === COMMENT) return `<!--${data}-->`;
  if (type === DOCTYPE) return `<!DOCTYPE ${name}>`;
  if (type === INSTRUCTION) return `<?${name} ${data}?>`;
  return parent?.ns === HTML && RAW.has(parent.name) ? data : escape(data, IN_TEXT);
}

/** @param {Rec} node */
const isVoid = (node) => node.ns === HTML && VOID.has(node.name);
/** @param {Rec} node @returns {Rec | null | undefined} */
const firstInside = (node) =>
  isVoid(node) ? null : node.name === 'template' && node.ns === HTML ? node.state?.content?.first : node.first;

/** @param {Rec} parent */
function innerHtml(parent) {
  const parts = [];
  const open = [];
  for (let node = firstInside(parent); node || open.length;) {
    if (!node) {
      const element = /** @type {Rec} */ (open.pop());
      parts.push(endTag(element));
      node = element.next;
    } else if (node.type === ELEMENT) {
      parts.push(startTag(node));
      open.push(node);
      node = firstInside(node);
    } else {
      parts.push(leaf(node));
      node = node.next;
    }
  }
  return parts.join('');
}

/** @param {Rec} element */
const endTag = (element) => (isVoid(element) ? '' : '</' + qualifiedName(element) + '>');

/** @param {Rec} element */
const outerHtml = (element) => startTag(element) + innerHtml(element) + endTag(element);

module.exports = { innerHtml, outerHtml, startTag, endTag };
