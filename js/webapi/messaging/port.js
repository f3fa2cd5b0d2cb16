// MessageChannel and MessagePort.
const { CLOSE, pair } = require('native:ports');
const { ports } = require('../clone/transfer.js');
const { EventTarget, defineHandlers } = require('../events/target.js');
const { INTERNAL, defineInterface, refuseScripts } = require('../interface.js');
const { fireMessage, post } = require('./deliver.js');

/** Where Node and a browser treat ports differently. These are a browser's; Node's module replaces them. */
const platform = {
  /**
   * @param {MessagePort} port A new one.
   * @param {PortHandle} handle
   */
  open(port, handle) {
    handle.listen((kind, data, transferred) =>
      kind === CLOSE ? handle.close() : fireMessage(port, kind, data, transferred),
    );
  },
  /**
   * @param {MessagePort} _port
   * @param {PortHandle} handle
   */
  close: (_port, handle) => handle.close(),
};

/** @type {(port: MessagePort) => PortHandle} */
let handleOf;

class MessagePort extends EventTarget {
  #handle;

  static {
    handleOf = (port) => port.#handle;
    ports.handleOf = (value) => (#handle in value ? value.#handle : undefined);
  }

  /**
   * @param {unknown} [key]
   * @param {any} [handle]
   */
  constructor(key = undefined, handle = undefined) {
    refuseScripts(key);
    super();
    this.#handle = /** @type {PortHandle} */ (handle);
    platform.open(this, handle);
  }

  /** @param {unknown} _message */
  postMessage(_message) {
    post(this.#handle, arguments, this);
  }

  start() {
    this.#handle.hold();
    this.#handle.start();
  }

  close() {
    platform.close(this, this.#handle);
  }
}

defineInterface(MessagePort);
defineHandlers(MessagePort.prototype, ['message', 'messageerror']);

const onmessage = /** @type {any} */ (Object.getOwnPropertyDescriptor(MessagePort.prototype, 'onmessage'));
Object.defineProperty(MessagePort.prototype, 'onmessage', {
  set(handler) {
    onmessage.set.call(this, handler);
    if (handler) this.start();
  },
});

/** @param {PortHandle} handle */
const portFor = (handle) => new MessagePort(INTERNAL, handle);

class MessageChannel {
  constructor() {
    const handles = pair();
    this.port1 = portFor(handles[0]);
    this.port2 = portFor(handles[1]);
  }
}

module.exports = { MessageChannel, MessagePort, handleOf, platform, portFor };
