// BroadcastChannel.
const { broadcaster } = require('native:ports');
const { EventTarget, defineHandlers } = require('../events/target.js');
const { defineInterface, needArguments } = require('../interface.js');
const { fireMessage } = require('./deliver.js');

/** A browser's; Node's module replaces it. */
const platform = {
  /** @type {(channel: BroadcastChannel, handle: PortHandle) => void} */
  open: (channel, handle) => handle.listen((kind, data) => fireMessage(channel, kind, data)),
};

class BroadcastChannel extends EventTarget {
  #name;
  #handle;

  /** @param {unknown} name */
  constructor(name) {
    needArguments(arguments.length, 1, 'BroadcastChannel');
    super();
    this.#name = `${name}`;
    const handle = (this.#handle = broadcaster(this.#name));
    platform.open(this, handle);
    handle.hold();
    handle.start();
  }

  get name() {
    return this.#name;
  }

  /** @param {unknown} message */
  postMessage(message) {
    needArguments(arguments.length, 1, 'postMessage');
    if (!this.#handle.isOpen())
      throw new (require('../dom-exception.js').DOMException)('BroadcastChannel is closed.', 'InvalidStateError');
    this.#handle.post(message, undefined);
  }

  close() {
    this.#handle.close();
  }
}

defineInterface(BroadcastChannel);
defineHandlers(BroadcastChannel.prototype, ['message', 'messageerror']);

module.exports = { BroadcastChannel, platform };
