// Script elements: what each is, and when it runs.
const { evaluate } = require('native:host');
const { attribute, wrap } = require('native:records');
const { post, NETWORK } = require('native:schedule');
const { scriptKind } = require('native:script_kind');
const { textOf } = require('native:serialize');
const { Event } = require('../../webapi/events/event.js');
const { fire } = require('../../webapi/events/target.js');
const { HTML, SVG } = require('../dom/tree/nodes.js');
const { markupFile, pageUrl, placed, resolveUrl } = require('./address.js');
const { rereadScript } = require('./charset.js');
const { progress, wake } = require('./progress.js');
const { runScript } = require('./run.js');

/** @typedef {import('native:records').Rec} Rec */
/** A script on its way. `run` is for an empty stack, and returns false if the script never came. @typedef {{ready: boolean, run(): boolean}} Pending */

const modules = () => require('./modules.js');

/** @param {Rec} element */
function kindOf(element) {
  if (!element.live || (element.ns !== HTML && element.ns !== SVG)) return undefined;
  if (attribute(element, 'src') === null && !textOf(element)) return undefined;
  return scriptKind(attribute(element, 'type') ?? '', attribute(element, 'nomodule') !== null);
}

/** @param {Rec} element */
function sourceOf(element) {
  return element.column ? placed(textOf(element), element) : textOf(element);
}

/** @param {Rec} element @param {string} url @param {() => void} onReady @returns {Pending} */
function loadClassic(element, url, onReady) {
  const { getText, isFile, nameOf, reportMissing } = require('./resources.js');
  const pending = { ready: false, run: () => false };
  getText(url, (text, error) => {
    pending.ready = true;
    pending.run = () => {
      if (text === undefined) {
        reportMissing(url, error);
        return false;
      }
      const name = nameOf(url);
      const script = () => evaluate(isFile(url) ? rereadScript(name, text) : text, name);
      runScript(script, () => element, true);
      return true;
    };
    onReady();
  });
  return pending;
}

/** @param {Rec} element @param {'classic' | 'module'} kind @param {() => void} onReady @returns {Pending} */
function load(element, kind, onReady) {
  const src = attribute(element, 'src');
  const url = src === null ? pageUrl() : (src && resolveUrl(src)) || `invalid:${src}`;
  const pending =
    kind === 'classic'
      ? loadClassic(element, url, onReady)
      : modules().loadModule(url, src === null ? sourceOf(element) : undefined, onReady);
  return {
    get ready() {
      return pending.ready;
    },
    run() {
      const came = pending.run();
      if (src !== null || !came) fire(wrap(element), new Event(came ? 'load' : 'error'));
      return came;
    },
  };
}

/** Inserted scripts with `async = false`, which run in the order of their insertion. @type {Pending[]} */
const inOrder = [];

/** Runs it from a task as soon as it has come. @param {Rec} element @param {'classic' | 'module'} kind @param {Pending[]} line */
function runWhenReady(element, kind, line = []) {
  function runReady() {
    while (line[0]?.ready) {
      line.shift()?.run();
      progress.awaited--;
    }
    wake();
  }
  progress.awaited++;
  line.push(load(element, kind, () => post(NETWORK, runReady)));
}

/**
 * Runs a script or starts it on its way. One that is returned is the parser's to run: at once if it is `blocking`.
 * @param {Rec} element
 * @param {boolean} byParser
 * @param {boolean} fromTask
 * @returns {{pending: Pending, blocking: boolean} | undefined}
 */
function prepare(element, byParser, fromTask) {
  const kind = kindOf(element);
  element.started = !!kind;
  if (!kind) return undefined;
  const has = (/** @type {string} */ name) => attribute(element, name) !== null;
  if (kind === 'importmap') {
    runScript(
      () => modules().addImportMap(textOf(element)),
      () => null,
      fromTask,
    );
  } else if (kind === 'classic' && !has('src')) {
    runScript(
      () => evaluate(sourceOf(element), element.column ? markupFile() : '<script>'),
      () => element,
      fromTask,
    );
  } else if (byParser && !has('async')) {
    return { pending: load(element, kind, wake), blocking: kind === 'classic' && !has('defer') };
  } else {
    runWhenReady(element, kind, element.state?.ordered && !has('async') ? inOrder : []);
  }
  return undefined;
}

/** Called from C, as a change ends. @param {Rec[]} elements */
function prepareInserted(elements) {
  for (const element of elements) if (!element.started) prepare(element, false, false);
}

module.exports = { prepare, prepareInserted };
