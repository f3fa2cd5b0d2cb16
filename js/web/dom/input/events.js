// The kinds of event that a page has.
const { CustomEvent, Event, defineEvent, field, stateOf } = require('../../../webapi/events/event.js');

const { flag, integer, nullable, number, text } = field;

/** @param {unknown} value */
function view(value = null) {
  if (value !== null && value !== globalThis) throw new TypeError("The view is not of type 'Window'.");
  return value;
}

const MODIFIERS = { ctrlKey: flag, altKey: flag, shiftKey: flag, metaKey: flag };
const PLACE = { screenX: number, screenY: number, clientX: number, clientY: number };

const UIEvent = defineEvent('UIEvent', Event, { view, detail: integer, which: integer }, ['view', 'detail']);
const FocusEvent = defineEvent('FocusEvent', UIEvent, { relatedTarget: nullable });
const MouseEvent = defineEvent(
  'MouseEvent',
  UIEvent,
  { ...PLACE, ...MODIFIERS, button: integer, buttons: integer, relatedTarget: nullable },
  ['view', 'detail', ...Object.keys(PLACE), ...Object.keys(MODIFIERS), 'button', 'relatedTarget'],
);
const PointerEvent = defineEvent('PointerEvent', MouseEvent, {
  pointerId: integer,
  pointerType: text,
  isPrimary: flag,
});
const WheelEvent = defineEvent('WheelEvent', MouseEvent, {
  deltaX: number,
  deltaY: number,
  deltaZ: number,
  deltaMode: integer,
});
const KeyboardEvent = defineEvent(
  'KeyboardEvent',
  UIEvent,
  {
    ...MODIFIERS,
    key: text,
    code: text,
    location: integer,
    repeat: flag,
    isComposing: flag,
    charCode: integer,
    keyCode: integer,
  },
  ['view', 'key', 'location', ...Object.keys(MODIFIERS)],
);
const InputEvent = defineEvent('InputEvent', UIEvent, { data: nullable, inputType: text, isComposing: flag });
const CompositionEvent = defineEvent('CompositionEvent', UIEvent, { data: text });
const ToggleEvent = defineEvent('ToggleEvent', Event, { oldState: text, newState: text, source: nullable });
const SubmitEvent = defineEvent('SubmitEvent', Event, { submitter: nullable });
const HashChangeEvent = defineEvent('HashChangeEvent', Event, { oldURL: text, newURL: text });

for (const Kind of [MouseEvent, KeyboardEvent]) {
  /** @this {any} @param {unknown} key */
  Kind.prototype.getModifierState = function (key) {
    return !!this[{ Control: 'ctrlKey', Alt: 'altKey', Shift: 'shiftKey', Meta: 'metaKey' }[`${key}`] ?? ''];
  };
}

// With no layout and no scrolling, every measure of the pointer's place is the same.
for (const axis of ['X', 'Y']) {
  const client = /** @type {PropertyDescriptor} */ (
    Object.getOwnPropertyDescriptor(MouseEvent.prototype, `client${axis}`)
  );
  for (const name of [axis.toLowerCase(), `page${axis}`, `offset${axis}`])
    Object.defineProperty(MouseEvent.prototype, name, client);
}

const kinds = {
  UIEvent,
  FocusEvent,
  MouseEvent,
  PointerEvent,
  WheelEvent,
  KeyboardEvent,
  InputEvent,
  CompositionEvent,
  SubmitEvent,
  ToggleEvent,
  HashChangeEvent,
};

/** For `document.createEvent`. @param {string} name */
function blankEvent(name) {
  const { MessageEvent } = require('../../../webapi/events/kinds.js');
  const older = { Events: Event, HTMLEvents: Event, SVGEvents: Event, MouseEvents: MouseEvent, UIEvents: UIEvent };
  const all = {
    Event,
    CustomEvent,
    MessageEvent,
    UIEvent,
    FocusEvent,
    MouseEvent,
    KeyboardEvent,
    CompositionEvent,
    HashChangeEvent,
    ...older,
  };
  const [, Kind] =
    Object.entries(all).find(([key]) => key.toLowerCase() === name.toLowerCase()) ??
    require('../../exception.js').fail('NotSupportedError', `The provided event type ('${name}') is invalid.`);
  const event = new Kind('');
  stateOf(event).initialized = false;
  return event;
}

module.exports = { ...kinds, blankEvent };
