// The page's parser, and document.write.
const { checkpoint } = require('native:host');
const { parse } = require('native:gumbo');
const { partOf } = require('../dom/api/document.js');
const { Builder, tokensInside } = require('../dom/markup/build.js');
const { insert, replaceChildren } = require('../dom/tree/change.js');
const { ELEMENT, page, findElement } = require('../dom/tree/records.js');
const { bareScript } = require('./document.js');
const { progress } = require('./progress.js');
const { prepare } = require('./scripts.js');

/** @typedef {import('../dom/tree/records.js').Rec} Rec */
/** @typedef {import('./scripts.js').Pending} Pending */

/** The builder whose script is running. @type {Builder | undefined} */
let paused;
/** Scripts that hold the parser, oldest first. @type {Pending[]} */
const blockers = [];
/** Scripts to run when the parser ends. @type {Pending[]} */
const deferred = [];
let rewritten = false;
let metScript = false;

/** @param {Rec} script @param {boolean} fromTask */
function meet(script, fromTask) {
  const later = prepare(script, true, fromTask);
  metScript ||= script.state?.started;
  if (later) (later.blocking ? blockers : deferred).push(later.pending);
}

/** Builds the page up to and with its next script. Returns false at the end. @param {Builder} builder */
function advance(builder) {
  paused = builder;
  const script = builder.nextScript();
  checkpoint();
  if (script) meet(script, true);
  else paused = undefined;
  return !!script;
}

/** Throws a RangeError for markup past a limit. @param {string} markup */
function openParser(markup) {
  const builder = new Builder(parse(markup), page);
  return { advance: () => advance(builder), blockers, deferred };
}

/** Whether the page had a script that can run, or a handler. */
const hasCode = () => metScript || !!findElement(page, ({ attrs }) => attrs?.some(({ name }) => name.startsWith('on')));

function addBareScript() {
  const body = partOf(page, 'body');
  if (body) insert(body, bareScript, null);
  checkpoint();
}

/**
 * Each call is parsed by itself. While the page loads it goes after the running script; later it replaces the body.
 * @param {Rec} doc @param {string} markup
 */
function write(doc, markup) {
  const parent = doc === page && paused?.open.type === ELEMENT ? paused.open : partOf(doc, 'body');
  if (!parent) return;
  if (doc === page && progress.readyState !== 'loading' && !rewritten) {
    rewritten = true;
    replaceChildren(parent, null);
  }
  const builder = new Builder(tokensInside(markup, parent), parent);
  for (let script; (script = builder.nextScript());) meet(script, false);
}

module.exports = { openParser, hasCode, addBareScript, write };
