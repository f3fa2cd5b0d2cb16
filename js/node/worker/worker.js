// Node's Worker, as its parent sees it.
const host = require('native:host');
const kinds = require('native:ports');
const schedule = require('native:schedule');
const { post } = require('../../webapi/messaging/deliver.js');
const { launch } = require('../../webapi/messaging/thread.js');
const EventEmitter = require('../lib/events.js');
const lifecycle = require('../process/lifecycle.js');
const { setupOf } = require('./options.js');

const stdio = () => require('./stdio.js');

class Worker extends EventEmitter {
  #handle;
  /** Until it has exited. @type {ThreadHandle | undefined} */
  #thread;
  #name;
  /** @type {any} */
  #stdin = null;
  /** By descriptor. @type {any[]} */
  #outputs = [];
  /** By descriptor: whether what it writes stays out of the parent's own output. */
  #captured;
  #referenced = true;
  /** A first `message` listener keeps the parent alive too, until unref(). */
  #listening = false;
  #online = false;
  #cancelled = false;

  /**
   * @param {unknown} script
   * @param {any} [options]
   */
  constructor(script, options = {}) {
    super();
    const setup = { ...setupOf(script, options), stdin: /** @type {object | undefined} */ (undefined) };
    let transfer = options.transferList && require('../../webapi/clone/transfer.js').transfersOf(options.transferList);
    if (options.stdin) {
      const { port1, port2 } = new (require('./port.js').MessageChannel)();
      this.#stdin = stdio().writerTo(port1);
      transfer = [...(transfer ?? []), (setup.stdin = port2)];
    }
    const { handle, thread } = launch({
      entry: 'node/worker/main.js',
      file: setup.file,
      rests: false,
      setup,
      transfer,
    });
    this.#handle = handle;
    this.#thread = thread;
    this.#name = setup.name;
    this.#captured = [false, Boolean(options.stdout), Boolean(options.stderr)];
    handle.listen((kind, value) => (kind === kinds.VALUE ? this.emit('message', value) : this.#hear(kind, value)));
    handle.start();
    handle.ref();

    /** @param {boolean} listening */
    const watch = (listening) => (/** @type {unknown} */ name) => {
      if (name === 'message' && !this.listenerCount(name)) this.#setAlive(this.#referenced, listening);
    };
    this.on('newListener', watch(true)).on('removeListener', watch(false));
    schedule.nextTick(() => lifecycle.emit('worker', this));
  }

  /**
   * @param {boolean} referenced
   * @param {boolean} listening
   */
  #setAlive(referenced, listening) {
    [this.#referenced, this.#listening] = [referenced, listening];
    this.#handle[this.#referenced || this.#listening ? 'ref' : 'unref']();
  }

  /**
   * @param {number} kind
   * @param {any} value
   */
  #hear(kind, value) {
    if (kind === kinds.EXIT) this.#exited(new Int32Array(value.buffer)[0]);
    else if (kind === kinds.STDOUT || kind === kinds.STDERR) this.#write(kind === kinds.STDOUT ? 1 : 2, value);
    else if (kind === kinds.UNREADABLE) this.emit('messageerror', value);
    else if (kind === kinds.FAILURE) this.emit('error', require('./failure.js').unpackFailure(value));
    else if (kind === kinds.ONLINE) {
      this.#online = true;
      this.emit('online');
    }
  }

  /**
   * @param {1 | 2} fd
   * @param {Uint8Array} bytes
   */
  #write(fd, bytes) {
    if (!this.#captured[fd]) host.write(fd, bytes);
    if (this.#captured[fd] || this.#outputs[fd]) this.#output(fd).push(bytes);
  }

  /** @param {1 | 2} fd */
  #output(fd) {
    if (!this.#outputs[fd]) {
      this.#outputs[fd] = stdio().newOutput();
      if (!this.#thread) this.#outputs[fd].push(null);
    }
    return this.#outputs[fd];
  }

  /** @param {number} code */
  #exited(code) {
    this.#handle.close();
    this.#thread?.forget();
    // After one more poll, for what the worker sent through other ports.
    schedule.post(schedule.MESSAGE, () =>
      schedule.closing(() => {
        this.#thread = undefined;
        for (const output of this.#outputs) output?.push(null);
        this.emit('exit', this.#cancelled && code === 1 ? 0 : code);
        this.removeAllListeners();
      }),
    );
  }

  /** @param {unknown} _message */
  postMessage(_message) {
    post(this.#handle, arguments);
  }

  /** @returns {Promise<number | undefined>} */
  terminate() {
    if (!this.#thread) return Promise.resolve(undefined);
    this.ref();
    // Node's threads are slow to start, and one that is ended before it is online exits with 0.
    this.#cancelled ||= !this.#online;
    this.#thread.terminate();
    return new Promise((resolve) => this.once('exit', resolve));
  }

  async [/** @type {any} */ (Symbol).asyncDispose]() {
    await this.terminate();
  }

  ref() {
    this.#setAlive(true, this.#listening);
  }

  unref() {
    this.#setAlive(false, false);
  }

  get threadId() {
    return this.#thread?.id ?? -1;
  }

  get threadName() {
    return this.#thread ? this.#name : null;
  }

  get stdin() {
    return this.#stdin;
  }

  get stdout() {
    return this.#output(1);
  }

  get stderr() {
    return this.#output(2);
  }
}

module.exports = { Worker };
