// A browser's Worker, as its owner sees it.
const host = require('native:host');
const kinds = require('native:ports');
const { Event } = require('../../webapi/events/event.js');
const { ErrorEvent } = require('../../webapi/events/kinds.js');
const { EventTarget, defineHandlers, fire, listenersOf } = require('../../webapi/events/target.js');
const { defineInterface, dictionary, needArguments } = require('../../webapi/interface.js');
const { fireMessage, post } = require('../../webapi/messaging/deliver.js');
const { launch } = require('../../webapi/messaging/thread.js');
const { blobText, scriptUrl } = require('./sources.js');

/**
 * What a worker tells its owner: an exception, why its script did not load, or that the run has failed.
 * @typedef {{details?: any, unloaded?: string}} Failure
 */

class Worker extends EventTarget {
  #handle;
  #thread;
  #terminated = false;

  /**
   * @param {unknown} script
   * @param {unknown} [options]
   */
  constructor(script, options = undefined) {
    needArguments(arguments.length, 1, 'Worker');
    super();
    const { name = '', type = 'classic' } = dictionary(options, 'options');
    if (type !== 'classic' && type !== 'module') throw new TypeError(`'${type}' is not a valid type of Worker.`);
    const url = scriptUrl(script);
    // A blob: URL is this thread's own, and may be revoked as soon as this returns.
    const setup = { url, name: `${name}`, isModule: type === 'module', source: blobText(url) };
    const { handle, thread } = launch({ entry: 'web/worker/main.js', file: url, rests: true, setup });
    this.#handle = handle;
    this.#thread = thread;
    handle.listen((kind, value, transferred) => {
      if (kind === kinds.STDOUT || kind === kinds.STDERR) host.write(kind === kinds.STDOUT ? 1 : 2, value);
      else if (kind === kinds.EXIT) this.#exited();
      else if (this.#terminated) return;
      else if (kind === kinds.FAILURE) this.#failed(value);
      else fireMessage(this, kind, value, transferred);
    });
    handle.start();
  }

  #exited() {
    this.#handle.close();
    this.#thread.forget();
  }

  /** @param {Failure} failure */
  #failed({ details, unloaded }) {
    if (details) {
      if (fire(this, new ErrorEvent('error', { ...details, cancelable: true })))
        require('../scope/errors.js').reportDetails(details);
    } else if (unloaded && listenersOf(this, 'error').length) {
      fire(this, new Event('error', { cancelable: true }));
    } else {
      if (unloaded) host.write(2, `${unloaded}\n`);
      host.setExitCode(1);
    }
  }

  /** @param {unknown} _message */
  postMessage(_message) {
    post(this.#handle, arguments);
  }

  terminate() {
    this.#terminated = true;
    this.#thread.terminate();
  }
}

defineInterface(Worker);
defineHandlers(Worker.prototype, ['message', 'messageerror', 'error']);

module.exports = { Worker };
