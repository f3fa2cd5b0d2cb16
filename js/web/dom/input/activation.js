// What a click does by default: ticks a box, follows a label or a link, submits a form.
const { setAttribute } = require('native:changes');
const { attribute, contains, wrap } = require('native:records');
const { closest } = require('native:selectors');
const { Event, preset } = require('../../../webapi/events/event.js');
const { run } = require('../../../webapi/events/target.js');
const { hasAnyTag } = require('../selectors/tests.js');
const { DOCUMENT, HTML, isTag, stateOf } = require('../tree/nodes.js');
const events = require('./events.js');

/** @typedef {import('native:records').Rec} Rec */
/** Follows the listeners. @typedef {(cancelled: boolean) => void} Finish */
/** @typedef {(element: Rec, fromTask: boolean, target: Rec, trusted: boolean) => Finish | undefined} Behaviour */

const CONTROLS = ['button', 'input', 'select', 'textarea'];

const controls = () => require('./controls.js');
/** @param {Rec} element */
const isDisabled = (element) => CONTROLS.includes(element.name) && controls().isDisabled(element);
/** @param {Rec} element */
const isConnected = (element) => element.root.type === DOCUMENT;

/** Returns false if it was cancelled. @param {Rec} element @param {Event} event @param {boolean} fromTask */
const send = (element, event, fromTask) => run(wrap(element), event, true, fromTask);

/** Runs `step` unless it is running for this element already. @param {Rec} element @param {string} key @param {() => void} step */
function once(element, key, step) {
  const state = stateOf(element);
  if (state[key]) return;
  state[key] = true;
  try {
    step();
  } finally {
    state[key] = false;
  }
}

/** Makers of a script's click and of a person's. */
const CLICKS = [0, 1].map((detail) =>
  preset(events.PointerEvent, 'click', {
    bubbles: true,
    cancelable: true,
    composed: true,
    view: globalThis,
    pointerId: -1,
    detail,
    which: 1,
  }),
);

/** A click with no pointer behind it. @param {Rec} element */
function click(element, trusted = false, fromTask = false) {
  if (!isDisabled(element)) once(element, 'clicking', () => run(wrap(element), CLICKS[+trusted](), trusted, fromTask));
}

/** @param {Rec} form @param {Rec | null} submitter @param {boolean} fromTask */
function submit(form, submitter, fromTask) {
  if (!isConnected(form)) return;
  once(form, 'submitting', () => {
    const unchecked = attribute(form, 'novalidate') ?? (submitter && attribute(submitter, 'formnovalidate'));
    const missing = unchecked === null ? controls().controlsOf(form).filter(controls().isMissing) : [];
    const [shown] = missing.filter((control) => send(control, new Event('invalid', { cancelable: true }), fromTask));
    if (shown) require('./focus.js').focus(shown, fromTask);
    const event = new events.SubmitEvent('submit', { bubbles: true, cancelable: true, submitter: wrap(submitter) });
    if (!missing.length && send(form, event, fromTask))
      require('../../window/location.js').stay(attribute(form, 'action') ?? '');
  });
}

/** @param {Rec} form @param {boolean} fromTask */
function reset(form, fromTask) {
  once(form, 'resetting', () => {
    if (send(form, new Event('reset', { bubbles: true, cancelable: true }), fromTask)) controls().resetControls(form);
  });
}

/** Listeners see the new state, and cancelling takes it back. @type {Behaviour} */
function toggle(input, fromTask) {
  const { isChecked, rivalsOf, setChecked, typeOf } = controls();
  const state = stateOf(input);
  const [was, [rival], { indeterminate }] = [isChecked(input), rivalsOf(input), state];
  const radio = typeOf(input) === 'radio';
  setChecked(input, radio || !was);
  state.indeterminate = radio && indeterminate;
  return (cancelled) => {
    if (cancelled) {
      Object.assign(state, { checked: was, indeterminate });
      if (rival) setChecked(rival, true);
    } else if (isChecked(input) !== was && isConnected(input)) {
      send(input, new Event('input', { bubbles: true, composed: true }), fromTask);
      send(input, new Event('change', { bubbles: true }), fromTask);
    }
  };
}

/** @type {Behaviour} */
const press = (button, fromTask) => (cancelled) => {
  const [form, type] = [controls().formOf(button), controls().typeOf(button)];
  if (cancelled || !form || isDisabled(button)) return;
  if (type === 'reset') reset(form, fromTask);
  else if (type === 'submit' || type === 'image') submit(form, button, fromTask);
};

/** @type {Behaviour} */
function follow(link) {
  if (attribute(link, 'href') === null) return undefined;
  return (cancelled) => {
    const href = attribute(link, 'href');
    if (!cancelled && href !== null && link.doc.live) require('../../window/location.js').navigate(href);
  };
}

/** @type {Record<string, Behaviour>} */
const BEHAVIOURS = {
  a: follow,
  area: follow,
  button: press,
  input: (input, ...rest) => (controls().isCheckable(input) ? toggle : press)(input, ...rest),
  label: (label, fromTask, target, trusted) => (cancelled) => {
    const control = controls().controlOf(label);
    if (cancelled || !control || contains(control, target)) return;
    require('./focus.js').focus(control, fromTask);
    click(control, trusted, fromTask);
  },
  summary: (summary) => (cancelled) => {
    const { parent } = summary;
    if (cancelled || !parent || !isTag(parent, 'details')) return;
    // Only the first summary opens it.
    for (let other = summary.prev; other; other = other.prev) if (isTag(other, 'summary')) return;
    setAttribute(parent, 'open', attribute(parent, 'open') === null ? '' : null);
  },
};

const ACTIVE = hasAnyTag(Object.keys(BEHAVIOURS).join(' '));

/**
 * Before a click's listeners. Returns what to do after them, if anything.
 * @param {Rec} target
 * @param {import('../../../webapi/events/event.js').State} event
 * @param {boolean} fromTask
 */
function beginActivation(target, event, fromTask) {
  for (let node = closest(ACTIVE, target); node && (event.bubbles || node === target);) {
    const finish = node.ns === HTML && BEHAVIOURS[node.name](node, fromTask, target, event.trusted);
    if (finish) return () => finish(event.cancelled);
    node = node.parent && closest(ACTIVE, node.parent);
  }
  return undefined;
}

module.exports = { beginActivation, click, submit, reset, send, isDisabled };
