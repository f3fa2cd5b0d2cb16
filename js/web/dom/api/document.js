const change = require('native:changes');
const { newDocument, newNode, page, recordOf, wrap } = require('native:records');
const { textOf } = require('native:serialize');
const { defineHandlers } = require('../../../webapi/events/target.js');
const { defineInterface, needArguments, INTERNAL } = require('../../../webapi/interface.js');
const { fail } = require('../../exception.js');
const { progress } = require('../../page/progress.js');
const { ELEMENT_EVENTS } = require('../../window/event-types.js');
const {
  ATTRIBUTE,
  DOCTYPE,
  DOCUMENT,
  ELEMENT,
  HTML,
  INSTRUCTION,
  findChild,
  findElement,
  isTag,
  newComment,
  newElement,
  newFragment,
  newText,
  partOf,
  stateOf,
  words,
} = require('../tree/nodes.js');
const { checkAttributeName, checkElementName, splitName } = require('../tree/rules.js');
const { parentMembers, rootMembers, searchMembers } = require('./family.js');
const { mix } = require('./base.js');
const { Node } = require('./node.js');

/** @typedef {import('native:records').Rec} Rec */

const collections = () => require('./collections.js');

/** @param {Rec} doc */
const titleOf = (doc) => findElement(doc, (element) => isTag(element, 'title'));

/** @param {unknown} node */
function movable(node) {
  const record = recordOf(node);
  if (record.type === DOCUMENT) fail('NotSupportedError', 'A document cannot be moved to another.');
  return record;
}

class Document extends Node {
  constructor() {
    super(INTERNAL, newDocument(false));
  }

  get readyState() {
    return recordOf(this) === page ? progress.readyState : 'complete';
  }
  get currentScript() {
    return recordOf(this) === page ? wrap(progress.currentScript()) : null;
  }
  get defaultView() {
    return recordOf(this) === page ? globalThis : null;
  }
  get location() {
    return recordOf(this) === page ? require('../../window/location.js').location : null;
  }
  get URL() {
    return this.location?.toString() ?? 'about:blank';
  }
  get documentURI() {
    return this.URL;
  }
  get characterSet() {
    return recordOf(this) === page ? require('../../page/charset.js').characterSet() : 'UTF-8';
  }
  get contentType() {
    return recordOf(this).html ? 'text/html' : 'application/xml';
  }
  get hidden() {
    return recordOf(this) !== page;
  }
  get visibilityState() {
    return this.hidden ? 'hidden' : 'visible';
  }
  get implementation() {
    return (stateOf(recordOf(this)).implementation ??= require('./implementation.js').implementationOf(recordOf(this)));
  }
  get doctype() {
    return wrap(findChild(recordOf(this), (child) => child.type === DOCTYPE));
  }
  get documentElement() {
    return wrap(recordOf(this).firstElement);
  }
  get head() {
    return wrap(partOf(recordOf(this), 'head'));
  }
  get body() {
    return wrap(partOf(recordOf(this), 'body'));
  }
  get activeElement() {
    return (recordOf(this) === page && wrap(require('../input/focus.js').focusedElement())) || this.body;
  }
  get forms() {
    return collections().elementsByTag(recordOf(this), 'form');
  }
  get images() {
    return collections().elementsByTag(recordOf(this), 'img');
  }
  get scripts() {
    return collections().elementsByTag(recordOf(this), 'script');
  }
  get title() {
    const title = titleOf(recordOf(this));
    return title ? words(textOf(title)).join(' ') : '';
  }
  set title(text) {
    const doc = recordOf(this);
    const [title, head] = [titleOf(doc) ?? newElement(doc, 'title'), partOf(doc, 'head')];
    if (!title.parent && head) change.insert(head, title, null);
    change.setText(title, text);
  }

  hasFocus() {
    return recordOf(this) === page;
  }
  /** @param {unknown} name */
  getElementsByName(name) {
    return collections().elementsByName(recordOf(this), `${name}`);
  }
  /** @param {unknown} name */
  createElement(name) {
    if (name === undefined) needArguments(arguments.length, 1, 'createElement');
    const tag = `${name}`;
    const lower = checkElementName(tag);
    return wrap(recordOf(this).html ? newNode(this, ELEMENT, lower, null, HTML) : newNode(this, ELEMENT, tag));
  }
  /** @param {unknown} namespace @param {unknown} name */
  createElementNS(namespace, name) {
    needArguments(arguments.length, 2, 'createElementNS');
    const qualified = `${name}`;
    const { ns, local } = splitName(namespace, qualified, checkElementName);
    return wrap(newNode(this, ELEMENT, local, null, ns, qualified));
  }
  createDocumentFragment() {
    return wrap(newFragment(this));
  }
  /** @param {unknown} data */
  createTextNode(data) {
    return wrap(newText(this, data));
  }
  /** @param {unknown} data */
  createComment(data) {
    return wrap(newComment(this, data));
  }
  /** @param {unknown} target @param {unknown} data */
  createProcessingInstruction(target, data) {
    if (`${data}`.includes('?>')) fail('InvalidCharacterError', "The data contains '?>'.");
    checkElementName(`${target}`);
    return wrap(newNode(this, INSTRUCTION, `${target}`, data));
  }
  /** @param {unknown} name */
  createAttribute(name) {
    const key = `${name}`;
    const lower = checkAttributeName(key);
    return wrap(newNode(this, ATTRIBUTE, recordOf(this).html ? lower : key, ''));
  }
  /** @param {unknown} kind */
  createEvent(kind) {
    return require('../input/events.js').blankEvent(`${kind}`);
  }
  /** @param {unknown} node */
  importNode(node, deep = false) {
    return wrap(require('../tree/clone.js').clone(movable(node), deep, this));
  }
  /** @param {unknown} node */
  adoptNode(node) {
    change.moveTo(movable(node), this);
    return node;
  }
  /** @param {unknown[]} texts */
  write(...texts) {
    require('../../page/markup.js').write(recordOf(this), texts.map((text) => `${text}`).join(''));
  }
  /** @param {unknown[]} texts */
  writeln(...texts) {
    this.write(...texts, '\n');
  }
}

class HTMLDocument extends Document {}

class DocumentFragment extends Node {
  constructor() {
    super(INTERNAL, newFragment(page));
  }
}

mix(parentMembers, Document, DocumentFragment);
mix(rootMembers, Document, DocumentFragment);
mix(searchMembers, Document);
for (const Class of [Document, HTMLDocument, DocumentFragment]) defineInterface(Class);
defineHandlers(Document.prototype, [...ELEMENT_EVENTS, 'readystatechange', 'visibilitychange']);

module.exports = { Document, HTMLDocument, DocumentFragment };
