// Elements of SVG and MathML, which have only what every element has.
const { defineInterface } = require('../../../webapi/interface.js');
const { Element } = require('./element.js');

class SVGElement extends Element {}
class MathMLElement extends Element {}

defineInterface(SVGElement);
defineInterface(MathMLElement);

module.exports = { SVGElement, MathMLElement };
