// The members of forms and their controls.
const { setAttribute, setText } = require('native:changes');
const { attribute, recordOf, wrap } = require('native:records');
const { textOf } = require('native:serialize');
const controls = require('../input/controls.js');
const { stateOf } = require('../tree/nodes.js');
const { mix } = require('./base.js');
const { elementsWhere, fixedList } = require('./collections.js');

const activation = () => require('../input/activation.js');

const owned = {
  get form() {
    return wrap(controls.formOf(recordOf(this)));
  },
};

const typed = {
  get type() {
    return controls.typeOf(recordOf(this));
  },
  set type(value) {
    setAttribute(recordOf(this), 'type', `${value}`);
  },
};

const valued = {
  get value() {
    return controls.valueOf(recordOf(this));
  },
  set value(value) {
    controls.setValue(recordOf(this), value === null ? '' : `${value}`);
  },
};

const input = {
  get checked() {
    return controls.isChecked(recordOf(this));
  },
  set checked(value) {
    controls.setChecked(recordOf(this), !!value);
  },
  get indeterminate() {
    return !!recordOf(this).state?.indeterminate;
  },
  set indeterminate(value) {
    stateOf(recordOf(this)).indeterminate = !!value;
  },
  get valueAsNumber() {
    return parseFloat(controls.valueOf(recordOf(this)));
  },
};

const textArea = {
  get defaultValue() {
    return textOf(recordOf(this));
  },
  set defaultValue(value) {
    setText(recordOf(this), `${value}`);
  },
};

const select = {
  get options() {
    return elementsWhere(recordOf(this), 'options', () => controls.OPTION);
  },
  get selectedOptions() {
    return fixedList(controls.selectedOf(recordOf(this)));
  },
  get selectedIndex() {
    return controls.optionsOf(recordOf(this)).indexOf(controls.selectedOf(recordOf(this))[0]);
  },
  set selectedIndex(index) {
    controls.selectOnly(recordOf(this), controls.optionsOf(recordOf(this))[index | 0]);
  },
};

const option = {
  get selected() {
    return controls.isSelected(recordOf(this));
  },
  set selected(value) {
    controls.setSelected(recordOf(this), !!value);
  },
  get text() {
    return controls.labelOf(recordOf(this));
  },
  set text(value) {
    setText(recordOf(this), `${value}`);
  },
};

const form = {
  get elements() {
    return elementsWhere(recordOf(this), 'elements', () => controls.LISTED);
  },
  submit() {
    require('../../window/location.js').stay(attribute(recordOf(this), 'action') ?? '');
  },
  /** @param {unknown} [submitter] */
  requestSubmit(submitter = null) {
    activation().submit(recordOf(this), submitter === null ? null : recordOf(submitter), false);
  },
  reset() {
    activation().reset(recordOf(this), false);
  },
};

const label = {
  get control() {
    return wrap(controls.controlOf(recordOf(this)));
  },
};

/** @type {Record<string, object[]>} */
const MEMBERS = {
  Button: [owned, typed],
  FieldSet: [owned],
  Form: [form],
  Input: [owned, typed, valued, input],
  Label: [label],
  Option: [valued, option],
  Output: [owned, valued],
  Select: [owned, typed, valued, select],
  TextArea: [owned, typed, valued, textArea],
};

/** @param {string} kind @param {Function} Class */
function equip(kind, Class) {
  for (const members of MEMBERS[kind]) mix(members, Class);
  if (kind !== 'Form') return;
  // A form has its controls as properties, by name.
  const named = new Proxy(Object.create(Object.getPrototypeOf(Class.prototype)), {
    get: (target, key, self) =>
      key in target || typeof key === 'symbol' || self === Class.prototype
        ? Reflect.get(target, key, self)
        : self.elements[key],
  });
  Object.setPrototypeOf(Class.prototype, named);
}

module.exports = { equip };
