// The entry of a worker in browser mode.
const host = require('native:host');
const schedule = require('native:schedule');
const threads = require('native:threads');
const { EventTarget } = require('../../webapi/events/target.js');
const { defineLazily } = require('../../host/lazy.js');
const { fireMessage, post } = require('../../webapi/messaging/deliver.js');
const { enter } = require('../../webapi/messaging/thread.js');
const { getText, nameOf } = require('../page/resources.js');
const { describe, fallback, reportException } = require('../scope/errors.js');
const { openScope } = require('../scope/scope.js');

const modules = () => require('../page/modules.js');

class WorkerGlobalScope extends EventTarget {}
class DedicatedWorkerGlobalScope extends WorkerGlobalScope {}

const steps = openScope(DedicatedWorkerGlobalScope);
const { handle, setup } = enter();
const { url, name, isModule } = setup;

// What nobody handles here is its owner's to report, and to fail for.
fallback.take = ({ message, filename, lineno, colno, error, shown }) => {
  shown ??= describe(error);
  threads.fail({ details: { message, filename, lineno, colno, error: null, shown } });
};
Object.assign(host, { setExitCode: () => threads.fail({}) });

/** The running task and its microtasks finish. No task outranks input. */
function close() {
  schedule.post(schedule.INPUT, () => host.exit(0));
}

/** @param {unknown} _message */
function postMessage(_message) {
  post(handle, arguments);
}

/** @param {unknown[]} scripts */
function importScripts(...scripts) {
  if (isModule) throw new TypeError("Module scripts don't support importScripts().");
  const { importedText, scriptUrl } = require('./sources.js');
  for (const script of scripts.map(scriptUrl)) host.evaluate(importedText(script), nameOf(script));
}

function makeLocation() {
  const parsed = new (require('../../webapi/url/url.js').URL)(url);
  const { href, origin, protocol, hostname, port, pathname, search, hash } = parsed;
  const parts = { href, origin, protocol, host: parsed.host, hostname, port, pathname, search, hash };
  return Object.freeze(Object.assign(Object.create({ toString: () => href }), parts));
}

Object.assign(globalThis, { name, close, postMessage, importScripts });
defineLazily(globalThis, { WorkerGlobalScope: () => WorkerGlobalScope, location: makeLocation });
require('native:modules').onImport(() => modules().graph);

/** @param {() => void} run Runs the script. Messages wait for that, and for its microtasks. */
function begin(run) {
  try {
    run();
  } catch (error) {
    reportException(error);
  }
  handle.listen((kind, data, transferred) => fireMessage(globalThis, kind, data, transferred));
  handle.hold();
  handle.start();
}

/**
 * @param {string | undefined} source
 * @param {any} [error] Why there is none.
 */
function loaded(source, error) {
  if (source === undefined) {
    threads.fail({ unloaded: `Failed to load ${url}: ${error.cause?.message ?? error.message}` });
    close();
  } else if (isModule) {
    const { gather, graph } = modules();
    gather(url, source, () => begin(() => graph.evaluate(graph.compile(url, source)).catch(reportException)));
  } else {
    begin(() => host.evaluate(source, nameOf(url)));
  }
}

const main = () => (setup.source === undefined ? getText(url, loaded) : loaded(setup.source));

/** @type {Lifecycle} */
module.exports = { ...steps, main };
