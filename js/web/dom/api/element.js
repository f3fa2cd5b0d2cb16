const change = require('native:changes');
const { attribute, findAttribute, newNode, recordOf, wrap } = require('native:records');
const { innerHtml, outerHtml } = require('native:serialize');
const { defineHandlers } = require('../../../webapi/events/target.js');
const { defineInterface, needArguments } = require('../../../webapi/interface.js');
const { fail } = require('../../exception.js');
const { ELEMENT_EVENTS } = require('../../window/event-types.js');
const { ATTRIBUTE, DOCUMENT, ELEMENT, isTag, newElement, newText, prefixOf, stateOf } = require('../tree/nodes.js');
const { checkAttributeName, lowerAscii, splitName } = require('../tree/rules.js');
const { mix } = require('./base.js');
const { childMembers, parentMembers, searchMembers } = require('./family.js');
const { Node, nodeName } = require('./node.js');

/** @typedef {import('native:records').Rec} Rec */

const query = () => require('../selectors/query.js');

/** @param {unknown} element @param {unknown} name */
const fold = (element, name) => (recordOf(element).foldsCase ? lowerAscii(`${name}`) : `${name}`);

/** The same for a name that is to be set. @param {unknown} element @param {string} name */
function checked(element, name) {
  const lower = checkAttributeName(name);
  return lower === name || recordOf(element).foldsCase ? lower : name;
}

/** @param {unknown} element @param {unknown} ns @param {unknown} name */
const namedIn = (element, ns, name) =>
  recordOf(element).attrs.find((attr) => (attr.ns ?? '') === `${ns ?? ''}` && attr.name === `${name}`);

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
      return [element, element.first];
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
  if (parent) change.insert(parent, node, next);
  return parent && node;
}

class Element extends Node {
  get namespaceURI() {
    return recordOf(this).ns;
  }
  get prefix() {
    return prefixOf(recordOf(this));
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
    return (stateOf(element).attributes ??= require('./attr.js').attributesOf(element));
  }

  hasAttributes() {
    return recordOf(this).attrs.length > 0;
  }
  getAttributeNames() {
    return recordOf(this).attrs.map(({ qualified }) => qualified);
  }
  /** @param {unknown} name */
  hasAttribute(name) {
    return attribute(this, fold(this, name)) !== null;
  }
  /** @param {unknown} name */
  getAttribute(name) {
    return attribute(this, fold(this, name));
  }
  /** @param {unknown} name @param {unknown} value */
  setAttribute(name, value) {
    needArguments(arguments.length, 2, 'setAttribute');
    change.setAttribute(this, checked(this, `${name}`), `${value}`);
  }
  /** @param {unknown} name */
  removeAttribute(name) {
    change.setAttribute(this, fold(this, name), null);
  }
  /** @param {unknown} name @param {unknown} [force] */
  toggleAttribute(name, force = undefined) {
    const key = checked(this, `${name}`);
    const had = attribute(this, key) !== null;
    const wanted = force === undefined ? !had : !!force;
    if (wanted !== had) change.setAttribute(this, key, wanted ? '' : null);
    return wanted;
  }
  /** @param {unknown} ns @param {unknown} name */
  hasAttributeNS(ns, name) {
    return !!namedIn(this, ns, name);
  }
  /** @param {unknown} ns @param {unknown} name */
  getAttributeNS(ns, name) {
    return namedIn(this, ns, name)?.data ?? null;
  }
  /** @param {unknown} namespace @param {unknown} name @param {unknown} value */
  setAttributeNS(namespace, name, value) {
    const [qualified, text] = [`${name}`, `${value}`];
    const { ns, local } = splitName(namespace, qualified, checkAttributeName);
    const attr = namedIn(this, ns, local);
    if (attr) change.setData(attr, text);
    else change.addAttribute(this, newNode(this, ATTRIBUTE, local, text, ns, qualified));
  }
  /** @param {unknown} ns @param {unknown} name */
  removeAttributeNS(ns, name) {
    const attr = namedIn(this, ns, name);
    if (attr) change.removeAttribute(this, attr);
  }
  /** @param {unknown} name */
  getAttributeNode(name) {
    return wrap(findAttribute(this, fold(this, name)));
  }
  /** @param {unknown} node */
  setAttributeNode(node) {
    return wrap(change.addAttribute(this, node));
  }
  /** @param {unknown} node */
  removeAttributeNode(node) {
    change.removeAttribute(this, node);
    return node;
  }

  /** @param {unknown} selectors */
  matches(selectors) {
    return query().matches(this, `${selectors}`);
  }
  /** @param {unknown} selectors */
  closest(selectors) {
    return wrap(query().closest(this, `${selectors}`));
  }

  get innerHTML() {
    return innerHtml(this);
  }
  set innerHTML(markup) {
    const element = recordOf(this);
    change.replaceChildren(element.content ?? element, parseIn(markup, element));
  }
  get outerHTML() {
    return outerHtml(this);
  }
  set outerHTML(markup) {
    const text = markup === null ? '' : `${markup}`;
    const { parent } = recordOf(this);
    if (parent) change.replace(parent, parseAmong(text, parent), this);
  }
  /** @param {unknown} where @param {unknown} markup */
  insertAdjacentHTML(where, markup) {
    const text = `${markup}`;
    const [parent, next] = placeAt(recordOf(this), where);
    change.insert(parent, parseAmong(text, parent), next);
  }
  /** @param {unknown} where @param {unknown} element */
  insertAdjacentElement(where, element) {
    return wrap(insertAt(recordOf(this), where, recordOf(element)));
  }
  /** @param {unknown} where @param {unknown} text */
  insertAdjacentText(where, text) {
    insertAt(recordOf(this), where, newText(this, text));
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
        return read(attribute(this, name));
      },
      set(value) {
        change.setAttribute(this, name, write(value));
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
