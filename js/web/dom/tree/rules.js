// The words for a change that is refused, and what may be a name.

/** @typedef {import('native:records').Rec} Rec */

/** @param {string} name @param {string} message @returns {never} */
function fail(name, message) {
  throw new (require('../../../shared/dom-exception.js').DOMException)(message, name);
}

/** Called from change.c. @param {string} fault @param {Rec} parent @param {Rec | null} node */
function refuse(fault, parent, node) {
  /** @type {Record<string, [name: string, message: string]>} */
  const errors = {
    leaf: ['HierarchyRequestError', 'This node cannot have children.'],
    cycle: ['HierarchyRequestError', 'The new child element contains the parent.'],
    type: [
      'HierarchyRequestError',
      `Nodes of type '${node?.name}' may not be inserted inside nodes of type '${parent.name}'.`,
    ],
    document: ['HierarchyRequestError', 'A document holds one doctype, then one element, and no text.'],
    reference: ['NotFoundError', 'The reference node is not a child of this node.'],
    child: ['NotFoundError', 'The node to be removed is not a child of this node.'],
    owned: ['InUseAttributeError', 'The attribute belongs to another element.'],
    lacked: ['NotFoundError', 'The element has no such attribute.'],
  };
  fail(...errors[fault]);
}

const ELEMENT_NAME = /^(?:[a-zA-Z][^\0\t\n\f\r />]*|[:_\x80-\uffff][\w.:\x80-\uffff-]*)$/;
const ATTRIBUTE_NAME = /^[^\0\t\n\f\r />=]+$/;

/** @param {string} name @param {RegExp} form */
function checkName(name, form) {
  if (!form.test(name)) fail('InvalidCharacterError', `'${name}' is not a valid name.`);
  return name;
}

/** Only the letters of ASCII have case in a name. @param {string} name */
const lowerAscii = (name) => (name === name.toLowerCase() ? name : name.replace(/[A-Z]+/g, (run) => run.toLowerCase()));

/**
 * Reads the arguments of a method whose name ends in NS.
 * @param {unknown} namespace @param {string} name @param {RegExp} form
 */
function splitName(namespace, name, form) {
  const ns = `${namespace ?? ''}` || null;
  const colon = name.indexOf(':');
  const prefix = colon < 0 ? undefined : checkName(name.slice(0, colon), ATTRIBUTE_NAME);
  const local = checkName(name.slice(colon + 1), form);
  const wrong =
    (prefix && !ns) ||
    (prefix === 'xml' && ns !== 'http://www.w3.org/XML/1998/namespace') ||
    ((prefix ?? name) === 'xmlns') !== (ns === 'http://www.w3.org/2000/xmlns/');
  if (wrong) fail('NamespaceError', `The namespace '${ns ?? ''}' does not suit the name '${name}'.`);
  return { ns, local };
}

module.exports = { fail, refuse, checkName, lowerAscii, splitName, ELEMENT_NAME, ATTRIBUTE_NAME };
