const { defineHandlers } = require('../../../shared/events/target.js');
const { defineInterface, needArguments } = require('../../../shared/interface.js');
const { ELEMENT_EVENTS } = require('../../window/event-types.js');
const change = require('../tree/change.js');
const records = require('../tree/records.js');
const { ATTRIBUTE_NAME, checkName, fail, splitName } = require('../tree/rules.js');
const { childMembers, parentMembers, searchMembers } = require('./family.js');
const { Node, insertChecked, nodeName } = require('./node.js');
const { mix, recordOf, unwrap, wrap } = require('./wrap.js');

const {
  DOCUMENT,
  ELEMENT,
  attribute,
  contentOf,
  findAttribute,
  foldsCase,
  isTag,
  localNameOf,
  nearest,
  newElement,
  newText,
  stateOf,
} = records;

/** @typedef {import('../tree/records.js').Rec} Rec */

const attrs = () => require('./attr.js');
const serializer = () => require('../markup/serialize.js');
/** @param {unknown} selectors @param {Rec} scope */
const matcher = (selectors, scope) => require('../selectors/query.js').matcher(`${selectors}`, scope);

/** @param {Rec} element @param {unknown} name */
const fold = (element, name) => (foldsCase(element) ? `${name}`.toLowerCase() : `${name}`);

/** @param {unknown} node @param {unknown} name */
function named(node, name) {
  const element = recordOf(node);
  return findAttribute(element, fold(element, name));
}

/** @param {unknown} node @param {unknown} ns @param {unknown} name */
const namedIn = (node, ns, name) =>
  recordOf(node).attrs?.find((attr) => (attr.ns ?? '') === `${ns ?? ''}` && localNameOf(attr) === `${name}`);

/** @param {unknown} markup @param {Rec} context */
const parseIn = (markup, context) =>
  require('../markup/build.js').parseFragment(markup === null ? '' : `${markup}`, context);

/** Markup that is to join a parent's children. @param {unknown} markup @param {Rec | null} parent */
function parseAmong(markup, parent) {
  if (!parent || parent.type === DOCUMENT) fail('NoModificationAllowedError', 'The element has no parent element.');
  return parseIn(markup, parent.type === ELEMENT && !isTag(parent, 'html') ? parent : newElement(parent.doc, 'body'));
}

/** The parent and next sibling at a place beside or inside an element. @param {Rec} element @param {unknown} where @returns {[Rec | null, Rec | null]} */
function placeAt(element, where) {
  switch (`${where}`.toLowerCase()) {
    case 'beforebegin':
      return [element.parent, element];
    case 'afterbegin':
      return [element, element.first ?? null];
    case 'beforeend':
      return [element, null];
    case 'afterend':
      return [element.parent, element.next];
  }
  return fail('SyntaxError', `'${where}' is not one of 'beforeBegin', 'afterBegin', 'beforeEnd', or 'afterEnd'.`);
}

/** @param {Rec} element @param {unknown} where @param {Rec} node */
function insertAt(element, where, node) {
  const [parent, next] = placeAt(element, where);
  if (parent) insertChecked(parent, node, next);
  return parent && node;
}

class Element extends Node {
  get namespaceURI() {
    return recordOf(this).ns;
  }
  get prefix() {
    return recordOf(this).prefix ?? null;
  }
  get localName() {
    return recordOf(this).name;
  }
  get tagName() {
    return nodeName(recordOf(this));
  }
  get classList() {
    const element = recordOf(this);
    return (stateOf(element).classList ??= require('./class-list.js').classListOf(element));
  }
  set classList(value) {
    this.classList.value = value;
  }
  get style() {
    const element = recordOf(this);
    return (stateOf(element).style ??= require('./style.js').styleOf(element));
  }
  set style(text) {
    this.style.cssText = text;
  }
  get dataset() {
    const element = recordOf(this);
    return (stateOf(element).dataset ??= require('./dataset.js').datasetOf(element));
  }
  get attributes() {
    const element = recordOf(this);
    return (stateOf(element).attributes ??= attrs().attributesOf(element));
  }

  hasAttributes() {
    return !!recordOf(this).attrs?.length;
  }
  getAttributeNames() {
    return (recordOf(this).attrs ?? []).map(({ name }) => name);
  }
  /** @param {unknown} name */
  hasAttribute(name) {
    return !!named(this, name);
  }
  /** @param {unknown} name */
  getAttribute(name) {
    return named(this, name)?.value ?? null;
  }
  /** @param {unknown} name @param {unknown} value */
  setAttribute(name, value) {
    needArguments(arguments.length, 2, 'setAttribute');
    const element = recordOf(this);
    change.setAttribute(element, checkName(fold(element, name), ATTRIBUTE_NAME), `${value}`);
  }
  /** @param {unknown} name */
  removeAttribute(name) {
    change.removeAttribute(recordOf(this), named(this, name));
  }
  /** @param {unknown} name @param {unknown} [force] */
  toggleAttribute(name, force = undefined) {
    const element = recordOf(this);
    const key = checkName(fold(element, name), ATTRIBUTE_NAME);
    const had = !!findAttribute(element, key);
    const wanted = force === undefined ? !had : !!force;
    if (wanted !== had) change.setAttribute(element, key, wanted ? '' : null);
    return wanted;
  }
  /** @param {unknown} ns @param {unknown} name */
  hasAttributeNS(ns, name) {
    return !!namedIn(this, ns, name);
  }
  /** @param {unknown} ns @param {unknown} name */
  getAttributeNS(ns, name) {
    return namedIn(this, ns, name)?.value ?? null;
  }
  /** @param {unknown} namespace @param {unknown} name @param {unknown} value */
  setAttributeNS(namespace, name, value) {
    const { ns, local } = splitName(namespace, `${name}`, ATTRIBUTE_NAME);
    const [text, attr] = [`${value}`, namedIn(this, ns, local)];
    if (attr) change.changeAttribute(recordOf(this), attr, text);
    else change.addAttribute(recordOf(this), { name: `${name}`, value: text, ns });
  }
  /** @param {unknown} ns @param {unknown} name */
  removeAttributeNS(ns, name) {
    change.removeAttribute(recordOf(this), namedIn(this, ns, name));
  }
  /** @param {unknown} name */
  getAttributeNode(name) {
    return attrs().nodeFor(recordOf(this), named(this, name));
  }
  /** @param {unknown} node */
  setAttributeNode(node) {
    return attrs().attach(recordOf(this), node);
  }
  /** @param {unknown} node */
  removeAttributeNode(node) {
    return attrs().detach(recordOf(this), node);
  }

  /** @param {unknown} selectors */
  matches(selectors) {
    return matcher(selectors, recordOf(this))(recordOf(this));
  }
  /** @param {unknown} selectors */
  closest(selectors) {
    const test = matcher(selectors, recordOf(this));
    return wrap(nearest(recordOf(this), (node) => node.type === ELEMENT && test(node)));
  }

  get innerHTML() {
    return serializer().innerHtml(recordOf(this));
  }
  set innerHTML(markup) {
    const element = recordOf(this);
    change.replaceChildren(contentOf(element), parseIn(markup, element));
  }
  get outerHTML() {
    return serializer().outerHtml(recordOf(this));
  }
  set outerHTML(markup) {
    const element = recordOf(this);
    const text = markup === null ? '' : `${markup}`;
    if (element.parent) change.replace(element, parseAmong(text, element.parent));
  }
  /** @param {unknown} where @param {unknown} markup */
  insertAdjacentHTML(where, markup) {
    const text = `${markup}`;
    const [parent, next] = placeAt(recordOf(this), where);
    change.insert(/** @type {Rec} */ (parent), parseAmong(text, parent), next);
  }
  /** @param {unknown} where @param {unknown} element */
  insertAdjacentElement(where, element) {
    return wrap(insertAt(recordOf(this), where, unwrap(element)));
  }
  /** @param {unknown} where @param {unknown} text */
  insertAdjacentText(where, text) {
    insertAt(recordOf(this), where, newText(recordOf(this).doc, `${text}`));
  }

  focus() {
    require('../input/focus.js').focus(recordOf(this));
  }
  blur() {
    require('../input/focus.js').blur(recordOf(this));
  }
}

/** @type {Record<string, [read: (value: string | null) => unknown, write: (value: any) => string | null]>} */
const REFLECTIONS = {
  '': [(value) => value ?? '', (value) => `${value}`],
  '?': [(value) => value !== null, (value) => (value ? '' : null)],
  '#': [(value) => parseInt(value ?? '', 10) || 0, (value) => `${value | 0}`],
  '%': [(value) => parseFloat(value ?? '') || 0, (value) => `${+value}`],
  '@': [
    (value) => (value === null ? '' : (require('../../page/address.js').resolveUrl(value) ?? value)),
    (value) => `${value}`,
  ],
};

/**
 * Defines properties that stand for attributes.
 * @param {Function} Class
 * @param {string} list Each a property, then `=attribute` if the name differs by more than case,
 *   then `?` for a boolean, `#` for an integer, `%` for a number or `@` for a URL.
 */
function reflect(Class, list) {
  for (const [, property, name = property.toLowerCase(), kind] of list.matchAll(/(\w+)(?:=([\w-]+))?([?#%@]?)/g)) {
    const [read, write] = REFLECTIONS[kind];
    Object.defineProperty(Class.prototype, property, {
      get() {
        return read(attribute(recordOf(this), name));
      },
      set(value) {
        change.setAttribute(recordOf(this), name, write(value));
      },
      enumerable: true,
      configurable: true,
    });
  }
}

mix(parentMembers, Element);
mix(searchMembers, Element);
mix(childMembers, Element);
defineInterface(Element);
reflect(Element, 'id className=class slot role tabIndex# autofocus?');
defineHandlers(Element.prototype, ELEMENT_EVENTS);

module.exports = { Element, reflect };
