// Loading this loads the DOM, and joins it to the window.
const host = require('native:host');
const { wrap } = require('../dom/api/wrap.js');
const { link } = require('../dom/tree/change.js');
const { ids, names } = require('../dom/tree/ids.js');
const { page, newDoctype, newElement } = require('../dom/tree/records.js');
const { progress } = require('./progress.js');

/** @typedef {import('../dom/tree/records.js').Rec} Rec */

/** The element that stands for a bare script. Its text is left out, so that the page's own stays readable. @type {Rec} */
const bareScript = { ...newElement(page, 'script'), state: { started: true } };

function buildEmptyPage() {
  const [html, head, body] = ['html', 'head', 'body'].map((name) => newElement(page, name));
  link(body, bareScript, null);
  for (const part of [head, body]) link(html, part, null);
  for (const part of [newDoctype(page, 'html', '', ''), html]) link(page, part, null);
}

if (!progress.hasMarkup) buildEmptyPage();
if (host.options.tracing) require('../dom/paint.js').watchForPaint();
progress.elementNamed = (name) => wrap(ids.find(name) ?? names.find(name));
progress.document = wrap(page);

module.exports = { document: progress.document, bareScript };
