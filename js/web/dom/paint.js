// For a trace: which changes each frame made visible.
const host = require('native:host');
const { afterFrame } = require('../window/frames.js');
const { Builder } = require('./markup/build.js');
const { label, shorten } = require('./markup/describe.js');
const { watchers } = require('./tree/change.js');
const { TEXT, attribute, isTag } = require('./tree/records.js');

/** @typedef {import('./tree/records.js').Rec} Rec */

const MOST_LISTED = 3;

/** @type {string[]} */
const unpainted = [];

function paint() {
  for (const text of unpainted.splice(0)) host.note?.('paint', text);
}

/** @param {Rec} node @param {() => string} change */
function record(node, change) {
  if (node.live && !Builder.busy && unpainted.push(`${label(node)} ${change()}`) === 1) afterFrame(paint);
}

/** @param {string} verb @param {Rec[]} nodes */
const listed = (verb, nodes) =>
  nodes.length ? [`${verb} ${nodes.length > MOST_LISTED ? `${nodes.length} nodes` : nodes.map(label).join(', ')}`] : [];

function watchForPaint() {
  watchers.push({
    children(parent, added, removed) {
      if ([...added, ...removed].every((node) => isTag(node, 'script'))) return;
      const onlyText = added.length === 1 && added[0].type === TEXT && parent.first === parent.last;
      record(parent, () =>
        onlyText ? `text = ${label(added[0])}` : [...listed('lost', removed), ...listed('gained', added)].join(' and '),
      );
    },
    attribute(element, { name }, _old, summary) {
      const value = attribute(element, name);
      record(element, () => shorten(summary ?? (value === null ? `lost ${name}` : `${name} = ${value}`), 80));
    },
    text: (node) => record(node.parent ?? node, () => `text = ${label(node)}`),
  });
}

module.exports = { watchForPaint };
