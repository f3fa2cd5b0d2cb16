// Loading a page, from its first byte to the `load` event.
const host = require('native:host');
const { post, DOM } = require('native:schedule');
const { choose, PARSER_YIELD } = require('native:web_loop');
const { Event } = require('../../webapi/events/event.js');
const { fire, listenersOf, run } = require('../../webapi/events/target.js');
const { htmlIsFile, markupFile } = require('./address.js');
const { rereadPage } = require('./charset.js');
const { progress, wake } = require('./progress.js');
const { refuse } = require('./refuse.js');

/** @typedef {import('./scripts.js').Pending} Pending */
/** It yields to wait for `wake`. @typedef {Generator<void, void, void>} Steps */

const { options } = host;

const SCRIPT_NAME = /\.(?:[cm]?[jt]s|[jt]sx)$/i;
/** A larger file is past the parser's limit even as UTF-16, so it is not read. */
const MAX_FILE_SIZE = 2 * (32 << 20) + 2;

/** @param {string} file */
function read(file) {
  if (!SCRIPT_NAME.test(file) && host.sizeOf(file) > MAX_FILE_SIZE) refuse(`${file}: the markup is longer than 32 MiB`);
  try {
    return host.readText(file);
  } catch (error) {
    return refuse(`cannot read ${file}: ${Object(error).message}`);
  }
}

/** @returns {{markup?: string, script?: string}} */
function readProgram() {
  const { file, html, source = read(file) } = options;
  const isPage = /\.html?$/i.test(file) || (!SCRIPT_NAME.test(file) && /^\s*<[a-z!]/i.test(source));
  if (isPage && html !== undefined) refuse(`--html is for a bare script, and ${file} is a page already`);
  if (!isPage) return { markup: htmlIsFile() ? rereadPage(markupFile(), read(markupFile())) : html, script: source };
  return { markup: options.source ?? rereadPage(file, source) };
}

/** Lets the queued tasks run first. Chromium usually does so only at the end of the markup. @returns {Steps} */
function* mayYield(usual = false) {
  if (choose(PARSER_YIELD) === usual) return;
  let over = false;
  post(DOM, () => {
    over = true;
    wake();
  });
  while (!over) yield;
}

/** @param {Pending[]} scripts @returns {Steps} */
function* runInOrder(scripts) {
  for (let script; (script = scripts.shift());) {
    while (!script.ready) yield;
    script.run();
    yield* mayYield();
  }
}

/** @param {string} markup @param {Pending[]} deferred @returns {Steps} */
function* parse(markup, deferred) {
  let parser;
  try {
    parser = require('./markup.js').openParser(markup);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return refuse(`${markupFile()}: ${error.message}`);
  }
  while (parser.advance()) yield* parser.blockers.length ? runInOrder(parser.blockers) : mayYield();
  deferred.push(...parser.deferred);
}

/** The DOM stays unloaded for an event that nobody would hear. @param {string} type */
const documentFor = (type) =>
  progress.document ?? (listenersOf(globalThis, type).length && require('./document.js').document);

/** @param {string} type */
function announce(type, bubbles = false) {
  const document = documentFor(type);
  if (document) fire(document, new Event(type, { bubbles }));
}

/** @param {string} state */
function enter(state) {
  progress.readyState = state;
  announce('readystatechange');
}

/** @param {() => void} onLoaded @returns {Steps} */
function* steps(onLoaded) {
  const { markup, script } = readProgram();
  /** @type {Pending[]} */
  const deferred = [];
  progress.hasMarkup = markup !== undefined;
  for (const file of options.preloads) {
    const module = require('./bare.js').startBareScript(read(file), file);
    if (module) yield* runInOrder([module]);
  }
  if (markup !== undefined) yield* parse(markup, deferred);
  if (script !== undefined) {
    if (markup !== undefined) require('./markup.js').addBareScript();
    const module = require('./bare.js').startBareScript(script, options.file);
    if (module) deferred.push(module);
  } else if (!require('./markup.js').hasCode()) {
    host.write(
      2,
      `phased: ${options.file} has no script to run; to add one, use: phased run SCRIPT --html ${options.file}\n`,
    );
  }
  yield* mayYield(true);
  enter('interactive');
  yield* runInOrder(deferred);
  announce('DOMContentLoaded', true);
  yield* mayYield();
  while (progress.awaited) yield;
  enter('complete');
  for (const type of ['load', 'pageshow']) {
    if (listenersOf(globalThis, type).length) run(globalThis, new Event(type), true, true, documentFor(type));
  }
  onLoaded();
}

/** @param {() => void} onLoaded */
function loadPage(onLoaded) {
  const loader = steps(onLoaded);
  (function resume() {
    if (!loader.next().done) progress.resume = resume;
  })();
}

module.exports = { loadPage };
