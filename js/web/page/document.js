// Loading this loads the DOM, and joins it to the window.
const { insert } = require('native:changes');
const host = require('native:host');
const { byId, byName, page, wrap } = require('native:records');
const { newDoctype, newElement } = require('../dom/tree/nodes.js');
const { progress } = require('./progress.js');

/** The element that stands for a bare script. Its text is left out, so that the page's own stays readable. */
const bareScript = newElement(page, 'script');
bareScript.started = true;

function buildEmptyPage() {
  const [html, head, body] = ['html', 'head', 'body'].map((name) => newElement(page, name));
  insert(body, bareScript);
  for (const part of [head, body]) insert(html, part);
  for (const part of [newDoctype(page, 'html', '', ''), html]) insert(page, part);
}

if (!progress.hasMarkup) buildEmptyPage();
if (host.options.tracing) require('../dom/paint.js').watchForPaint();
progress.elementNamed = (name) => wrap(byId(name) ?? byName(name));
progress.document = wrap(page);

module.exports = { document: progress.document, bareScript };
