// The words for a change that is refused, and what may be a name.
const { fail } = require('../../exception.js');

/** @typedef {import('native:records').Rec} Rec */

const MAX_KNOWN = 1024;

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

/** Only the letters of ASCII have case in a name. @param {string} name */
const lowerAscii = (name) => (name === name.toLowerCase() ? name : name.replace(/[A-Z]+/g, (run) => run.toLowerCase()));

/**
 * Returns a check that throws for a bad name, and gives a good one in lower case. A page uses the same few again and again.
 * @param {RegExp} form
 */
function checkFor(form) {
  /** @type {Map<string, string>} */
  const known = new Map();
  return (/** @type {string} */ name) => {
    let lower = known.get(name);
    if (lower) return lower;
    if (!form.test(name)) fail('InvalidCharacterError', `'${name}' is not a valid name.`);
    if (known.size === MAX_KNOWN) known.clear();
    known.set(name, (lower = lowerAscii(name)));
    return lower;
  };
}

const checkElementName = checkFor(/^(?:[a-zA-Z][^\0\t\n\f\r />]*|[:_\x80-\uffff][\w.:\x80-\uffff-]*)$/);
const checkAttributeName = checkFor(/^[^\0\t\n\f\r />=]+$/);

/**
 * Reads the arguments of a method whose name ends in NS.
 * @param {unknown} namespace @param {string} name @param {typeof checkElementName} check
 */
function splitName(namespace, name, check) {
  const ns = `${namespace ?? ''}` || null;
  const colon = name.indexOf(':');
  const prefix = colon < 0 ? null : name.slice(0, colon);
  const local = name.slice(colon + 1);
  if (prefix !== null) checkAttributeName(prefix);
  check(local);
  const wrong =
    (prefix && !ns) ||
    (prefix === 'xml' && ns !== 'http://www.w3.org/XML/1998/namespace') ||
    ((prefix ?? name) === 'xmlns') !== (ns === 'http://www.w3.org/2000/xmlns/');
  if (wrong) fail('NamespaceError', `The namespace '${ns ?? ''}' does not suit the name '${name}'.`);
  return { ns, local };
}

module.exports = { refuse, checkElementName, checkAttributeName, lowerAscii, splitName };
