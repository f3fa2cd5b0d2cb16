// cluster.Worker, as both the primary and the worker itself have it.
const EventEmitter = require('../lib/events.js');

/** The `cmd` of the messages between the two, which `act` tells apart. */
const COMMAND = 'NODE_CLUSTER';

class Worker extends EventEmitter {
  /** @type {boolean | undefined} */
  exitedAfterDisconnect = undefined;

  /** @param {{id?: number, process?: any, state?: string}} [options] */
  constructor(options) {
    super();
    this.state = options?.state ?? 'none';
    this.id = options?.id ?? 0;
    this.process = options?.process;
    for (const event of ['error', 'message'])
      this.process?.on(event, (/** @type {unknown[]} */ ...args) => this.emit(event, ...args));
  }

  /** @param {unknown[]} args */
  send(...args) {
    return this.process.send(...args);
  }

  isDead() {
    return this.process.exitCode != null || this.process.signalCode != null;
  }

  isConnected() {
    return this.process.connected;
  }

  /** @param {string} [signal] */
  kill(signal) {
    /** @type {any} */ (this).destroy(signal);
  }
}

/** A peer that has gone needs no message. @param {any} to @param {object} message @param {unknown} [handle] */
function tell(to, message, handle) {
  if (to.connected) to.send({ cmd: COMMAND, ...message }, handle, () => {});
}

/** @param {any} from @param {Record<string, (message: any, handle: any) => void>} acts */
function hear(from, acts) {
  from.on('internalMessage', (/** @type {any} */ message, /** @type {unknown} */ handle) => {
    if (message.cmd === COMMAND && Object.hasOwn(acts, message.act)) acts[message.act](message, handle);
  });
}

module.exports = { Worker, hear, tell };
