// Which element has the focus.
const { attribute, wrap } = require('native:records');
const { HTML } = require('../tree/nodes.js');
const { isDisabled, send } = require('./activation.js');
const { FocusEvent } = require('./events.js');

/** @typedef {import('native:records').Rec} Rec */

/** @type {Rec | null} */
let focused = null;

const focusedElement = () => (focused?.live ? focused : (focused = null));

/** @param {Rec} element */
function isFocusable(element) {
  if (!element.live || isDisabled(element)) return false;
  if (attribute(element, 'tabindex') !== null || attribute(element, 'contenteditable') !== null) return true;
  if (element.name === 'a') return attribute(element, 'href') !== null;
  return (
    element.ns === HTML &&
    /^(?:button|input|select|summary|textarea)$/.test(element.name) &&
    attribute(element, 'type') !== 'hidden'
  );
}

/** @param {Rec | null} next @param {boolean} fromTask */
function moveFocus(next, fromTask) {
  /** @param {Rec} element @param {string} type @param {boolean} bubbles @param {Rec | null} other */
  const tell = (element, type, bubbles, other) =>
    send(
      element,
      new FocusEvent(type, { bubbles, composed: true, view: globalThis, relatedTarget: wrap(other) }),
      fromTask,
    );
  const last = focusedElement();
  if (last === next) return;
  focused = null;
  if (last) {
    tell(last, 'blur', false, next);
    tell(last, 'focusout', true, next);
  }
  // A listener that moved the focus has the last word.
  if (!next || focusedElement()) return;
  focused = next;
  tell(next, 'focus', false, last);
  if (focused === next) tell(next, 'focusin', true, last);
}

/** @param {Rec} element */
function focus(element, fromTask = false) {
  if (isFocusable(element)) moveFocus(element, fromTask);
}

/** @param {Rec} element */
function blur(element) {
  if (element === focused) moveFocus(null, false);
}

module.exports = { focusedElement, isFocusable, moveFocus, focus, blur };
