// The page's parser, and document.write.
const { insert, setText } = require('native:changes');
const { checkpoint } = require('native:host');
const { build } = require('native:markup');
const { page, wrap } = require('native:records');
const { draftOf } = require('../dom/markup/build.js');
const { ELEMENT, findElement, partOf } = require('../dom/tree/nodes.js');
const { cause } = require('../dom/tree/watch.js');
const { bareScript } = require('./document.js');
const { progress } = require('./progress.js');
const { prepare } = require('./scripts.js');

/** @typedef {import('native:records').Rec} Rec */
/** @typedef {import('./scripts.js').Pending} Pending */

/** Where the parser will go on, while it waits for a script. @type {Rec | null | undefined} */
let open;
/** Scripts that hold the parser, oldest first. @type {Pending[]} */
const blockers = [];
/** Scripts to run when the parser ends. @type {Pending[]} */
const deferred = [];
let rewritten = false;
let metScript = false;

/** @param {Rec} script @param {boolean} fromTask */
function meet(script, fromTask) {
  const later = prepare(script, true, fromTask);
  metScript ||= script.started;
  if (later) (later.blocking ? blockers : deferred).push(later.pending);
}

/** Returns a step that builds up to the end of the next script, and returns that. @param {string} markup @param {Rec} parent */
function builderFor(markup, parent) {
  const [draft, levels] = [draftOf(markup, parent), [parent]];
  return () => {
    cause.parsing = true;
    const script = build(draft, levels);
    cause.parsing = false;
    return script;
  };
}

/** Throws a RangeError for markup past a limit. @param {string} markup */
function openParser(markup) {
  const nextScript = builderFor(markup, page);
  /** Builds the page up to and with its next script. Returns false at the end. */
  function advance() {
    const script = nextScript();
    open = script?.parent;
    // The body's handlers are the window's, so they cannot wait until a script asks for the body.
    const body = partOf(page, 'body');
    if (body && !body.api && body.attrs.length) wrap(body);
    checkpoint();
    if (script) meet(script, true);
    return !!script;
  }
  return { advance, blockers, deferred };
}

/** Whether the page had a script that can run, or a handler. */
const hasCode = () => metScript || !!findElement(page, ({ attrs }) => attrs.some(({ name }) => name.startsWith('on')));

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
  const parent = doc === page && open?.type === ELEMENT ? open : partOf(doc, 'body');
  if (!parent) return;
  if (doc === page && progress.readyState !== 'loading' && !rewritten) {
    rewritten = true;
    setText(parent, '');
  }
  const nextScript = builderFor(markup, parent);
  for (let script; (script = nextScript());) meet(script, false);
}

module.exports = { openParser, hasCode, addBareScript, write };
