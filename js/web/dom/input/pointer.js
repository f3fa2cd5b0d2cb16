// A person's mouse: it moves onto an element, is pressed and is released.
const { contains, wrap } = require('native:records');
const { ELEMENT, nearest } = require('../tree/nodes.js');
const { isDisabled, send } = require('./activation.js');
const { MouseEvent, PointerEvent } = require('./events.js');
const { isFocusable, moveFocus } = require('./focus.js');

/** @typedef {import('native:records').Rec} Rec */

/** @type {Rec | null} */
let hovered = null;

/** Returns false if it was cancelled. @param {Rec} target @param {string} type @param {object} [more] */
function emit(target, type, more) {
  const bubbles = !/enter|leave/.test(type);
  const Kind = type.startsWith('mouse') ? MouseEvent : PointerEvent;
  const pointer = { pointerId: 1, pointerType: 'mouse', isPrimary: type !== 'click' };
  return send(
    target,
    new Kind(type, { bubbles, cancelable: bubbles, composed: bubbles, view: globalThis, ...pointer, ...more }),
    true,
  );
}

/** The node and those of its ancestors that do not hold `other`. @param {Rec | null} node @param {Rec | null} other */
function apartFrom(node, other) {
  const nodes = [];
  for (; node && !contains(node, other); node = node.parent) nodes.push(node);
  return nodes;
}

/** @param {Rec} target */
function moveTo(target) {
  const last = hovered?.live ? hovered : null;
  hovered = target;
  if (last === target) return;
  const [left, entered] = [apartFrom(last, target), apartFrom(target, last).reverse()];
  const [toward, from] = [{ relatedTarget: wrap(target) }, { relatedTarget: wrap(last) }];
  for (const device of ['pointer', 'mouse']) {
    if (last) emit(last, `${device}out`, toward);
    for (const node of left) emit(node, `${device}leave`, toward);
    emit(target, `${device}over`, from);
    for (const node of entered) emit(node, `${device}enter`, from);
  }
  emit(target, 'pointermove');
  emit(target, 'mousemove');
}

/** Presses the button, and returns the step that releases it. @param {Rec} target */
function press(target) {
  const lineage = apartFrom(target, null);
  const disabled = () => lineage.some(isDisabled);
  moveTo(target);
  const mouse = emit(target, 'pointerdown', { buttons: 1, which: 1 });
  if (mouse && (disabled() || emit(target, 'mousedown', { buttons: 1, detail: 1, which: 1 }))) {
    moveFocus(
      nearest(target, (node) => node.type === ELEMENT && isFocusable(node)),
      true,
    );
  }
  return () => {
    const under = lineage.find((node) => node.live) ?? target;
    emit(under, 'pointerup', { which: 1 });
    if (mouse && !disabled()) emit(under, 'mouseup', { detail: 1, which: 1 });
    if (target.live && !disabled()) emit(target, 'click', { detail: 1, which: 1 });
  };
}

module.exports = { press };
