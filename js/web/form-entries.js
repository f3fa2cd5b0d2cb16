// What `new FormData(form)` takes from a form's controls.
const { attribute, recordOf } = require('native:records');
const { File } = require('../webapi/blob/blob.js');
const controls = require('./dom/input/controls.js');
const { isTag } = require('./dom/tree/nodes.js');

/** @typedef {import('native:records').Rec} Rec */

/** @param {Rec} control @param {Rec | null} submitter @returns {unknown[]} */
function valuesOf(control, submitter) {
  const type = controls.typeOf(control);
  if (!type || controls.isDisabled(control)) return [];
  if (/^(?:button|image|reset|submit)$/.test(type) && control !== submitter) return [];
  if (controls.isCheckable(control) && !controls.isChecked(control)) return [];
  if (type === 'file') return [new File([], '', { type: 'application/octet-stream' })];
  if (!isTag(control, 'select')) return [controls.valueOf(control)];
  return controls
    .selectedOf(control)
    .filter((option) => !controls.isDisabled(option))
    .map((option) => controls.valueOf(option));
}

/** @param {unknown} element @param {unknown} button */
function formEntries(element, button) {
  const form = recordOf(element);
  if (!isTag(form, 'form')) throw new TypeError("The argument is not of type 'HTMLFormElement'.");
  const submitter = button == null ? null : recordOf(button);
  return controls.controlsOf(form).flatMap((control) => {
    const name = attribute(control, 'name');
    return name ? valuesOf(control, submitter).map((value) => [name, value]) : [];
  });
}

module.exports = { formEntries };
