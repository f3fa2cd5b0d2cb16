const { defineHandlers } = require('../../../shared/events/target.js');
const { defineInterface, needArguments, INTERNAL } = require('../../../shared/interface.js');
const { progress } = require('../../page/progress.js');
const { ELEMENT_EVENTS } = require('../../window/event-types.js');
const change = require('../tree/change.js');
const records = require('../tree/records.js');
const { ATTRIBUTE_NAME, ELEMENT_NAME, checkName, fail, splitName } = require('../tree/rules.js');
const { parentMembers, rootMembers, searchMembers } = require('./family.js');
const { Node } = require('./node.js');
const { mix, recordOf, unwrap, wrap } = require('./wrap.js');

const {
  DOCTYPE,
  DOCUMENT,
  HTML,
  INSTRUCTION,
  page,
  childrenOf,
  elementFrom,
  findElement,
  isTag,
  newElement,
  newFragment,
  stateOf,
  textOf,
  words,
} = records;

/** @typedef {import('../tree/records.js').Rec} Rec */

const collections = () => require('./collections.js');

/** Names that have been checked, in lower case. @type {Map<unknown, string>} */
const knownTags = new Map();

/** The head or the body. @param {Rec} doc @param {string} name */
function partOf(doc, name) {
  const root = elementFrom(doc.first, 'next');
  let child = isTag(root, 'html') ? root?.first : null;
  while (child && !isTag(child, name)) child = child.next;
  return child ?? null;
}

/** @param {Rec} doc */
const titleOf = (doc) => findElement(doc, (element) => isTag(element, 'title'));

/** @param {unknown} node */
function movable(node) {
  const record = unwrap(node);
  if (record.type === DOCUMENT) fail('NotSupportedError', 'A document cannot be moved to another.');
  return record;
}

class Document extends Node {
  constructor() {
    super(INTERNAL, records.newDocument(false));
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
    return 'UTF-8';
  }
  get contentType() {
    return recordOf(this).state?.html ? 'text/html' : 'application/xml';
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
    return wrap(childrenOf(recordOf(this)).find((child) => child.type === DOCTYPE));
  }
  get documentElement() {
    return wrap(elementFrom(recordOf(this).first, 'next'));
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
    change.setText(title, `${text}`);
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
    const doc = recordOf(this);
    const known = doc === page && knownTags.get(name);
    if (known) return wrap(newElement(doc, known, HTML, null));
    if (name === undefined) throw new TypeError('createElement: 1 argument required, but only 0 present.');
    const tag = checkName(`${name}`, ELEMENT_NAME);
    if (typeof name === 'string') knownTags.set(name, tag.toLowerCase());
    return wrap(doc.state?.html ? newElement(doc, tag.toLowerCase(), HTML) : newElement(doc, tag, null));
  }
  /** @param {unknown} namespace @param {unknown} name */
  createElementNS(namespace, name) {
    needArguments(arguments.length, 2, 'createElementNS');
    const { ns = null, prefix, local } = splitName(namespace, `${name}`, ELEMENT_NAME);
    const element = newElement(recordOf(this), local, ns);
    if (prefix) element.prefix = prefix;
    return wrap(element);
  }
  createDocumentFragment() {
    return wrap(newFragment(recordOf(this)));
  }
  /** @param {unknown} data */
  createTextNode(data) {
    return wrap(records.newText(recordOf(this), `${data}`));
  }
  /** @param {unknown} data */
  createComment(data) {
    return wrap(records.newComment(recordOf(this), `${data}`));
  }
  /** @param {unknown} target @param {unknown} data */
  createProcessingInstruction(target, data) {
    if (`${data}`.includes('?>')) fail('InvalidCharacterError', "The data contains '?>'.");
    return wrap(records.newNode(recordOf(this), INSTRUCTION, checkName(`${target}`, ELEMENT_NAME), `${data}`));
  }
  /** @param {unknown} name */
  createAttribute(name) {
    const doc = recordOf(this);
    const key = checkName(`${name}`, ATTRIBUTE_NAME);
    return require('./attr.js').nodeFor(doc, { name: doc.state?.html ? key.toLowerCase() : key, value: '' });
  }
  /** @param {unknown} kind */
  createEvent(kind) {
    return require('../input/events.js').blankEvent(`${kind}`);
  }
  /** @param {unknown} node */
  importNode(node, deep = false) {
    return wrap(require('../tree/clone.js').clone(movable(node), deep, recordOf(this)));
  }
  /** @param {unknown} node */
  adoptNode(node) {
    const record = movable(node);
    change.remove(record);
    change.settle(record, recordOf(this), false);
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

module.exports = { Document, HTMLDocument, DocumentFragment, partOf };
