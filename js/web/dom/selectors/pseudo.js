// Pseudo-classes.
const {
  COMMENT,
  DOCUMENT,
  ELEMENT,
  attribute,
  childrenOf,
  contains,
  elementFrom,
  isTag,
  tallyOf,
  stateOf,
} = require('../tree/records.js');

/** @typedef {import('../tree/records.js').Rec} Rec */
/** @typedef {import('./parse.js').Test} Test */

const controls = () => require('../input/controls.js');
const focused = () => require('../input/focus.js').focusedElement();

/**
 * An element's place among its siblings from the start, and how many they are. Kept until the children change.
 * @param {Rec} element
 * @param {boolean} ofType
 */
function placeOf(element, ofType) {
  const { parent } = element;
  if (!parent) return { index: 1, group: { size: 1 } };
  const { changes } = tallyOf(parent);
  const key = ofType ? 'placesOfType' : 'places';
  const state = stateOf(parent);
  if (state[key]?.changes !== changes) {
    const [places, groups] = [new Map(), new Map()];
    for (const child of childrenOf(parent)) {
      if (child.type !== ELEMENT) continue;
      const name = ofType ? child.name : '';
      if (!groups.has(name)) groups.set(name, { size: 0 });
      const group = groups.get(name);
      places.set(child, { index: ++group.size, group });
    }
    state[key] = { changes, places };
  }
  return state[key].places.get(element);
}

/**
 * The test for `an+b`.
 * @param {number} a @param {number} b @param {boolean} fromEnd @param {boolean} ofType @param {Test} [among]
 * @returns {Test}
 */
function nth(a, b, fromEnd, ofType, among) {
  const way = fromEnd ? 'next' : 'prev';
  return (element, scope) => {
    let place = 0;
    if (among) {
      if (!among(element, scope)) return false;
      for (let at = /** @type {Rec | null} */ (element); at; at = elementFrom(at[way], way)) place += +among(at, scope);
    } else {
      const { index, group } = placeOf(element, ofType);
      place = fromEnd ? group.size + 1 - index : index;
    }
    return a ? (place - b) % a === 0 && (place - b) / a >= 0 : place === b;
  };
}

/** @type {Test} */
const isRoot = (element) => element.parent?.type === DOCUMENT;
/** @type {Test} */
const isLink = (element) => (isTag(element, 'a') || isTag(element, 'area')) && attribute(element, 'href') !== null;
/** @type {Test} */
const isField = (element) => ['input', 'select', 'textarea'].some((name) => isTag(element, name));
const never = () => false;

/** @type {Record<string, Test>} */
const PSEUDO_CLASSES = {
  root: isRoot,
  scope: (element, scope) => (scope.type === DOCUMENT ? isRoot(element, scope) : element === scope),
  empty: (element) => childrenOf(element).every((child) => child.type === COMMENT || child.data === ''),
  'first-child': (element) => !elementFrom(element.prev, 'prev'),
  'last-child': (element) => !elementFrom(element.next, 'next'),
  'only-child': (element) => !elementFrom(element.prev, 'prev') && !elementFrom(element.next, 'next'),
  'first-of-type': nth(0, 1, false, true),
  'last-of-type': nth(0, 1, true, true),
  'only-of-type': (element) => placeOf(element, true).group.size === 1,
  link: isLink,
  'any-link': isLink,
  checked: (element) =>
    isTag(element, 'option')
      ? controls().isSelected(element)
      : controls().isCheckable(element) && controls().isChecked(element),
  disabled: (element) => controls().isDisabled(element),
  enabled: (element) => controls().canBeDisabled(element) && !controls().isDisabled(element),
  required: (element, scope) => isField(element, scope) && attribute(element, 'required') !== null,
  optional: (element, scope) => isField(element, scope) && attribute(element, 'required') === null,
  focus: (element) => element === focused(),
  'focus-within': (element) => contains(element, focused()),
  // Nothing is drawn, so there is no pointer to follow and no box to add.
  hover: never,
  active: never,
  visited: never,
  'focus-visible': never,
  before: never,
  after: never,
};

module.exports = { PSEUDO_CLASSES, nth };
