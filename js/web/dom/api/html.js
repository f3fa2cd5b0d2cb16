// HTMLElement, and a class for each kind of element, made when it is first needed.
const { insert, replaceChildren, setAttribute, setText } = require('native:changes');
const { attribute, following, recordOf, wrap } = require('native:records');
const { textOf } = require('native:serialize');
const { defineHandlers } = require('../../../webapi/events/target.js');
const { defineInterface } = require('../../../webapi/interface.js');
const { BODY_PASSES_ON, WINDOW_EVENTS } = require('../../window/event-types.js');
const { TEXT, isTag, newElement, newFragment, newText, stateOf } = require('../tree/nodes.js');
const { mix } = require('./base.js');
const { Element, reflect } = require('./element.js');
const { KINDS } = require('./html-kinds.js');

/** @typedef {import('native:records').Rec} Rec */

/** Without layout: the text with its spaces collapsed, a line for each <br>, and no scripts or styles. @param {Rec} root */
function visibleText(root) {
  if (!root.live || attribute(root, 'hidden') !== null) return textOf(root);
  let text = '';
  for (let node = following(root, root); node; node = following(node, root)) {
    const parent = /** @type {Rec} */ (node.parent);
    if (isTag(node, 'br')) text += '\n';
    else if (node.type !== TEXT || isTag(parent, 'script') || isTag(parent, 'style')) continue;
    else text += isTag(root, 'pre') ? node.data : node.data?.replace(/[\t\n\f\r ]+/g, ' ');
  }
  return isTag(root, 'pre') ? text : text.replace(/ +/g, ' ').replace(/^ | $/gm, '');
}

class HTMLElement extends Element {
  get innerText() {
    return visibleText(recordOf(this));
  }
  set innerText(value) {
    const element = recordOf(this);
    const fragment = newFragment(element.doc);
    (value === null ? '' : `${value}`).split(/\r\n?|\n/).forEach((line, i) => {
      if (i) insert(fragment, newElement(element, 'br'));
      if (line) insert(fragment, newText(element, line));
    });
    replaceChildren(element, fragment);
  }
  click() {
    require('../input/activation.js').click(recordOf(this));
  }
}

defineInterface(HTMLElement);
reflect(HTMLElement, 'title lang dir accessKey hidden? inert?');

const textMembers = {
  get text() {
    return textOf(recordOf(this));
  },
  set text(value) {
    setText(recordOf(this), `${value}`);
  },
};

/** An inserted script is async until this is set. */
const scriptMembers = {
  get async() {
    const { state, started } = recordOf(this);
    return attribute(recordOf(this), 'async') !== null || !(state?.ordered || started);
  },
  set async(value) {
    stateOf(recordOf(this)).ordered = true;
    setAttribute(recordOf(this), 'async', value ? '' : null);
  },
};

/** @type {Record<string, (Class: Function) => void>} */
const EXTRAS = {
  Anchor: (Class) => mix(textMembers, Class),
  Script: (Class) => [textMembers, scriptMembers].forEach((members) => mix(members, Class)),
  Title: (Class) => mix(textMembers, Class),
  Body: (Class) => defineHandlers(Class.prototype, [...BODY_PASSES_ON, ...WINDOW_EVENTS], () => globalThis),
  Template: (Class) =>
    mix(
      {
        get content() {
          return wrap(recordOf(this).content);
        },
      },
      Class,
    ),
};

/** @type {Map<string, Function>} */
const classes = new Map([['', HTMLElement]]);

/** @param {string} kind Such as `Div`. */
function classOfKind(kind) {
  let Class = classes.get(kind);
  if (Class) return Class;
  const name = `HTML${kind}Element`;
  Class = { [name]: class extends HTMLElement {} }[name];
  classes.set(kind, Class);
  defineInterface(Class);
  reflect(Class, KINDS[kind][1] ?? '');
  EXTRAS[kind]?.(Class);
  if (/^(?:Button|FieldSet|Form|Input|Label|Option|Output|Select|TextArea)$/.test(kind))
    require('./forms.js').equip(kind, Class);
  return Class;
}

const kindByTag = new Map(Object.entries(KINDS).flatMap(([kind, [tags]]) => tags.split(' ').map((tag) => [tag, kind])));

/** @param {string} tag */
const classOfTag = (tag) => classOfKind(kindByTag.get(tag) ?? '');

module.exports = { HTMLElement, classOfKind, classOfTag };
