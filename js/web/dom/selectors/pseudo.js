// The pseudo-classes that take no argument.
const { contains } = require('native:records');
const { NEXT, PRESENT, PREVIOUS } = require('native:selectors');
const { COMMENT, DOCUMENT, findChild, isTag } = require('../tree/nodes.js');
const { ALWAYS, NEVER, allOf, calling, hasAnyTag, hasAttribute, hasRelative, not, nth } = require('./tests.js');

/** @typedef {import('native:records').Rec} Rec */

const controls = () => require('../input/controls.js');
const focused = () => require('../input/focus.js').focusedElement();

/** @param {Rec} element */
const isRoot = (element) => element.parent?.type === DOCUMENT;

const [first, last] = [PREVIOUS, NEXT].map((way) => not(hasRelative(way, ALWAYS)));
const [firstOfType, lastOfType] = [false, true].map((fromEnd) => nth(0, 1, fromEnd, true));
const link = allOf([hasAnyTag('a area'), hasAttribute('href', PRESENT, '')]);
const field = hasAnyTag('input select textarea');
const required = hasAttribute('required', PRESENT, '');

/** @type {Record<string, import('native:selectors').Test>} */
const PSEUDO_CLASSES = {
  root: calling(isRoot),
  scope: calling((element, scope) => (scope.type === DOCUMENT ? isRoot(element) : element === scope)),
  empty: calling((element) => !findChild(element, (child) => child.type !== COMMENT && child.data !== '')),
  'first-child': first,
  'last-child': last,
  'only-child': allOf([first, last]),
  'first-of-type': firstOfType,
  'last-of-type': lastOfType,
  'only-of-type': allOf([firstOfType, lastOfType]),
  link,
  'any-link': link,
  checked: calling((element) =>
    isTag(element, 'option')
      ? controls().isSelected(element)
      : controls().isCheckable(element) && controls().isChecked(element),
  ),
  disabled: calling((element) => controls().isDisabled(element)),
  enabled: calling((element) => controls().canBeDisabled(element) && !controls().isDisabled(element)),
  required: allOf([field, required]),
  optional: allOf([field, not(required)]),
  focus: calling((element) => element === focused()),
  'focus-within': calling((element) => contains(element, focused())),
  // Nothing is drawn, so there is no pointer to follow and no box to add.
  hover: NEVER,
  active: NEVER,
  visited: NEVER,
  'focus-visible': NEVER,
  before: NEVER,
  after: NEVER,
};

module.exports = { PSEUDO_CLASSES };
