// The state of form controls, which attributes give only until something sets it.
const { setAttribute, setText } = require('native:changes');
const { attribute, editCount, inputsNamed } = require('native:records');
const { closest, every, first, itself } = require('native:selectors');
const { textOf } = require('native:serialize');
const { findById } = require('../selectors/by-id.js');
const { hasAnyTag, hasTag, hasValue } = require('../selectors/tests.js');
const { HTML, isTag, nearest, stateOf, words } = require('../tree/nodes.js');

/** @typedef {import('native:records').Rec} Rec */

const INPUT_TYPE =
  /^(?:button|checkbox|color|date|datetime-local|email|file|hidden|image|month|number|password|radio|range|reset|search|submit|tel|time|url|week)$/;
/** Types whose value is their attribute. */
const FIXED_VALUE = /^(?:button|checkbox|hidden|image|radio|reset|submit)$/;

const [FORM, OPTION, SELECT] = ['form', 'option', 'select'].map((name) => hasTag(name));
const LISTED = hasAnyTag('button fieldset input output select textarea');
const LABELABLE = hasAnyTag('button input meter output progress select textarea');

/** @param {import('native:selectors').Test} test */
const among = (test) => (/** @type {Rec} */ element) => element.ns === HTML && !!itself(test, element);
const isListed = among(LISTED);
const isLabelable = among(LABELABLE);
const canBeDisabled = among(hasAnyTag('button fieldset input optgroup option select textarea'));

/** @param {Rec} element @param {string} name */
const has = (element, name) => attribute(element, name) !== null;

/** @param {Rec} control */
function typeOf(control) {
  const type = attribute(control, 'type')?.toLowerCase() ?? '';
  if (isTag(control, 'input')) return INPUT_TYPE.test(type) ? type : 'text';
  if (isTag(control, 'button')) return type === 'button' || type === 'reset' ? type : 'submit';
  if (isTag(control, 'select')) return has(control, 'multiple') ? 'select-multiple' : 'select-one';
  return isTag(control, 'textarea') ? 'textarea' : '';
}

/** @param {Rec} element */
function isDisabled(element) {
  if (!canBeDisabled(element)) return false;
  const group = isListed(element) ? 'fieldset' : 'optgroup';
  const shutIn = (/** @type {Rec} */ node) =>
    node.parent && isTag(node.parent, group) && has(node.parent, 'disabled') && !isTag(node, 'legend');
  return has(element, 'disabled') || !!nearest(element, shutIn);
}

/** @param {Rec} control */
function formOf(control) {
  const id = attribute(control, 'form');
  const form = id === null ? closest(FORM, control) : findById(control.root, id);
  return isTag(form, 'form') ? form : null;
}

/** @param {Rec} label */
function controlOf(label) {
  const id = attribute(label, 'for');
  const control = id === null ? first(LABELABLE, label) : findById(label.root, id);
  return control && isLabelable(control) ? control : null;
}

// ---- Boxes and radio buttons ----

/** @param {Rec} element */
const isCheckable = (element) => typeOf(element) === 'checkbox' || typeOf(element) === 'radio';

/** @param {Rec} input @returns {boolean} */
const isChecked = (input) => input.state?.checked ?? has(input, 'checked');

/** The checked radio buttons that share its name. @param {Rec} input */
function rivalsOf(input) {
  const [name, form] = [attribute(input, 'name'), formOf(input)];
  if (!name || typeOf(input) !== 'radio') return [];
  const isRival = (/** @type {Rec} */ other) => typeOf(other) === 'radio' && isChecked(other) && formOf(other) === form;
  return (input.live ? inputsNamed(name) : every(hasValue('name', name), input.root)).filter(isRival);
}

/** @param {Rec} input @param {boolean} checked */
function setChecked(input, checked) {
  if (checked) for (const rival of rivalsOf(input)) stateOf(rival).checked = false;
  stateOf(input).checked = checked;
}

// ---- Lists ----

/** @param {Rec} select */
const optionsOf = (select) => every(OPTION, select);
/** @param {Rec} option */
const listOf = (option) => closest(SELECT, option);
/** @param {Rec} option */
const labelOf = (option) => words(textOf(option)).join(' ');
/** @param {Rec} option @returns {boolean} */
const isChosen = (option) => option.state?.selected ?? has(option, 'selected');

/** Counts the choices that no attribute shows. */
let choices = 0;

/** @param {Rec} select */
function findSelected(select) {
  const options = optionsOf(select);
  const chosen = options.filter(isChosen);
  if (has(select, 'multiple')) return chosen;
  const shown = chosen.at(-1) ?? (select.state?.blank ? undefined : options.find((option) => !isDisabled(option)));
  return shown ? [shown] : [];
}

/** Kept until something changes, since a script asks it of each option in turn. @param {Rec} select @returns {Rec[]} */
function selectedOf(select) {
  const [state, stamp] = [stateOf(select), editCount() + choices];
  if (state.selection?.stamp !== stamp) state.selection = { stamp, options: findSelected(select) };
  return state.selection.options;
}

/** @param {Rec} select @param {Rec | undefined} chosen */
function selectOnly(select, chosen) {
  for (const option of optionsOf(select)) stateOf(option).selected = option === chosen;
  choices++;
  stateOf(select).blank = !chosen;
}

/** @param {Rec} option */
function isSelected(option) {
  const select = listOf(option);
  return select && !has(select, 'multiple') ? selectedOf(select)[0] === option : isChosen(option);
}

/** @param {Rec} option @param {boolean} selected */
function setSelected(option, selected) {
  const select = listOf(option);
  if (selected && select && !has(select, 'multiple')) selectOnly(select, option);
  else stateOf(option).selected = selected;
  choices++;
}

// ---- Values ----

/** @param {Rec} control @returns {string} */
function valueOf(control) {
  const written = attribute(control, 'value');
  if (control.name === 'option') return written ?? labelOf(control);
  if (control.name === 'button') return written ?? '';
  if (control.name === 'select') return selectedOf(control).map(valueOf)[0] ?? '';
  if (control.name !== 'input') return control.state?.value ?? textOf(control);
  if (FIXED_VALUE.test(typeOf(control))) return written ?? (isCheckable(control) ? 'on' : '');
  const value = (control.state?.value ?? written ?? '').replace(/[\r\n]/g, '');
  return typeOf(control) === 'number' && !/^-?(?:\d+|\d*\.\d+)(?:e[+-]?\d+)?$/i.test(value) ? '' : value;
}

/** @param {Rec} control @param {string} value */
function setValue(control, value) {
  if (control.name === 'select')
    selectOnly(
      control,
      optionsOf(control).find((option) => valueOf(option) === value),
    );
  else if (control.name === 'output') setText(control, value);
  else if (control.name === 'option' || FIXED_VALUE.test(typeOf(control))) setAttribute(control, 'value', value);
  else stateOf(control).value = value;
}

/** @param {Rec} form */
const controlsOf = (form) =>
  every(LISTED, form.root).filter((element) => isListed(element) && formOf(element) === form);

/** @param {Rec} form */
function resetControls(form) {
  for (const { state } of controlsOf(form).flatMap((control) => [control, ...optionsOf(control)])) {
    if (state) state.value = state.checked = state.selected = state.blank = undefined;
  }
  choices++;
}

/** Whether it is required and empty, the one kind of validation that is done. @param {Rec} control */
function isMissing(control) {
  if (!has(control, 'required') || isDisabled(control) || has(control, 'readonly')) return false;
  return isCheckable(control) ? !isChecked(control) && !rivalsOf(control).length : !valueOf(control);
}

module.exports = {
  LISTED,
  OPTION,
  canBeDisabled,
  typeOf,
  isDisabled,
  formOf,
  controlOf,
  isCheckable,
  isChecked,
  rivalsOf,
  setChecked,
  optionsOf,
  labelOf,
  selectedOf,
  selectOnly,
  isSelected,
  setSelected,
  valueOf,
  setValue,
  controlsOf,
  resetControls,
  isMissing,
};
