// Which class a record's object has.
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
} = require('../tree/records.js');

/** @type {Map<string, Function>} */
const byTag = new Map();
/** @type {Function | undefined} */
let Text;

/** @param {import('../tree/records.js').Rec} record @returns {Function} */
function interfaceOf({ type, name, ns, state }) {
  if (type === ELEMENT && ns === HTML) {
    let Class = byTag.get(name);
    if (!Class) byTag.set(name, (Class = require('./html.js').classOfTag(name)));
    return Class;
  }
  switch (type) {
    case ELEMENT:
      if (ns === SVG || ns === MATHML) return require('./foreign.js')[ns === SVG ? 'SVGElement' : 'MathMLElement'];
      return require('./element.js').Element;
    case TEXT:
      return (Text ??= require('./leaves.js').Text);
    case COMMENT:
      return require('./leaves.js').Comment;
    case INSTRUCTION:
      return require('./leaves.js').ProcessingInstruction;
    case DOCTYPE:
      return require('./leaves.js').DocumentType;
    case ATTRIBUTE:
      return require('./attr.js').Attr;
    case DOCUMENT:
      return require('./document.js')[state?.html ? 'HTMLDocument' : 'Document'];
    default:
      return require('./document.js').DocumentFragment;
  }
}

module.exports = { interfaceOf };
