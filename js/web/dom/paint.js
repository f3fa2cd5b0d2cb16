// For a trace: which changes each frame made visible.
const host = require('native:host');
const native = require('native:observers');
const { page } = require('native:records');
const { afterFrame } = require('../window/frames.js');
const { label, shorten } = require('./markup/describe.js');
const { TEXT, isTag } = require('./tree/nodes.js');
const { cause } = require('./tree/watch.js');

const { fieldOf } = native;

/** @typedef {import('native:records').Rec} Rec */

const MAX_LISTED = 3;

/** @type {string[]} */
const unpainted = [];

function paint() {
  for (const text of unpainted.splice(0)) host.notePaint(text);
}

/** @param {string} verb @param {Rec[]} nodes */
const listed = (verb, nodes) =>
  nodes.length ? [`${verb} ${nodes.length > MAX_LISTED ? `${nodes.length} nodes` : nodes.map(label).join(', ')}`] : [];

/** @param {object} record @param {Rec} parent */
function describeChildren(record, parent) {
  const [added, removed] = [native.ADDED, native.REMOVED].map((field) => [fieldOf(record, field) ?? []].flat());
  if ([...added, ...removed].every((node) => isTag(node, 'script'))) return undefined;
  const onlyText = added.length === 1 && added[0].type === TEXT && parent.first === parent.last;
  return onlyText
    ? `text = ${label(added[0])}`
    : [...listed('lost', removed), ...listed('gained', added)].join(' and ');
}

/** @param {object} record */
function describeChange(record) {
  const [type, target, attr] = [native.TYPE, native.TARGET, native.ATTR].map((field) => fieldOf(record, field));
  if (type === native.DATA) return `${label(target.parent ?? target)} text = ${label(target)}`;
  const change = attr
    ? shorten(cause.summary ?? (attr.owner ? `${attr.qualified} = ${attr.data}` : `lost ${attr.qualified}`), 80)
    : describeChildren(record, target);
  return change && `${label(target)} ${change}`;
}

function watchForPaint() {
  const observer = native.newObserver({ wake }, Object.prototype);
  function wake() {
    const records = observer.takeRecords();
    observer.endTransient();
    observer.rest();
    for (const record of cause.parsing ? [] : records) {
      const text = describeChange(record);
      if (text && unpainted.push(text) === 1) afterFrame(paint);
    }
  }
  observer.observe(page, native.CHILDREN | native.ATTRIBUTES | native.DATA | native.SUBTREE);
}

module.exports = { watchForPaint };
