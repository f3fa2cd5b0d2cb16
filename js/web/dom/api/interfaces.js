// Which class a record's api has.
const {
  ATTRIBUTE,
  COMMENT,
  DOCTYPE,
  DOCUMENT,
  ELEMENT,
  HTML,
  INSTRUCTION,
  MATHML,
  SVG,
  TEXT,
} = require('../tree/nodes.js');

/** @param {import('native:records').Rec} record @returns {Function} */
function interfaceOf({ type, name, ns, html }) {
  switch (type) {
    case ELEMENT:
      if (ns === HTML) return require('./html.js').classOfTag(name);
      if (ns === SVG || ns === MATHML) return require('./foreign.js')[ns === SVG ? 'SVGElement' : 'MathMLElement'];
      return require('./element.js').Element;
    case TEXT:
      return require('./leaves.js').Text;
    case COMMENT:
      return require('./leaves.js').Comment;
    case INSTRUCTION:
      return require('./leaves.js').ProcessingInstruction;
    case DOCTYPE:
      return require('./leaves.js').DocumentType;
    case ATTRIBUTE:
      return require('./attr.js').Attr;
    case DOCUMENT:
      return require('./document.js')[html ? 'HTMLDocument' : 'Document'];
    default:
      return require('./document.js').DocumentFragment;
  }
}

/** Called from C. @param {import('native:records').Rec} record */
const prototypeOf = (record) => interfaceOf(record).prototype;

module.exports = { prototypeOf };
