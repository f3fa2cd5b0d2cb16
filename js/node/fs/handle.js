// FileHandle: an open file with promise methods.
const EventEmitter = require('../lib/events.js');
const { asyncDispose } = require('../stream/inherit.js');
const { promiseForm } = require('./calls.js');

const closeDescriptor = promiseForm('close');

/** Each method, and the call that it makes on the descriptor. */
const METHODS = {
  chmod: 'fchmod',
  chown: 'fchown',
  datasync: 'fdatasync',
  read: 'read',
  readFile: 'readFile',
  readv: 'readv',
  stat: 'fstat',
  sync: 'fsync',
  truncate: 'ftruncate',
  utimes: 'futimes',
  write: 'write',
  writev: 'writev',
};

/** A handle that is dropped unclosed gives its descriptor back. */
const forgotten = new FinalizationRegistry((fd) => closeDescriptor(fd).catch(() => {}));

class FileHandle extends EventEmitter {
  #fd;
  /** Calls under way. The number must not go to another file before they end. @type {Set<Promise<unknown>>} */
  #busy = new Set();
  /** @type {Promise<void> | undefined} */
  #closing;

  /** @param {number} fd */
  constructor(fd) {
    super();
    this.#fd = fd;
    forgotten.register(this, fd, this);
  }

  get fd() {
    // Whoever takes the number may keep it and drop the handle.
    forgotten.unregister(this);
    return this.#fd;
  }

  /** @param {string} syscall @param {(fd: number) => Promise<unknown>} act */
  async #use(syscall, act) {
    if (this.#fd < 0) throw Object.assign(new Error('file closed'), { code: 'EBADF', syscall });
    const call = act(this.#fd);
    this.#busy.add(call);
    try {
      return await call;
    } finally {
      this.#busy.delete(call);
    }
  }

  close() {
    const fd = this.#fd;
    if (fd < 0) return this.#closing;
    this.#fd = -1;
    forgotten.unregister(this);
    this.#closing = this.#busy.size
      ? Promise.allSettled(this.#busy).then(() => closeDescriptor(fd))
      : closeDescriptor(fd);
    this.emit('close');
    return this.#closing;
  }

  async [asyncDispose]() {
    await this.close();
  }

  /** @param {unknown} data @param {unknown} [options] */
  writeFile(data, options) {
    return this.#use('writeFile', (fd) => require('../lib/fs/promises.js').writeFile(fd, data, options));
  }

  /** @param {unknown} data @param {unknown} [options] */
  appendFile(data, options) {
    return this.writeFile(data, options);
  }

  /** @param {object} [options] */
  createReadStream(options) {
    return require('./streams.js').ReadStream(undefined, { ...options, fd: this });
  }

  /** @param {object} [options] */
  createWriteStream(options) {
    return require('./streams.js').WriteStream(undefined, { ...options, fd: this });
  }

  /** @param {object} [options] */
  readLines(options) {
    return require('../lib/readline.js').createInterface({
      input: this.createReadStream(options),
      crlfDelay: Infinity,
    });
  }

  /** @param {{autoClose?: boolean}} [options] */
  readableWebStream({ autoClose = false } = {}) {
    return require('../lib/stream.js').Readable.toWeb(this.createReadStream({ autoClose }), { type: 'bytes' });
  }

  static {
    for (const [method, name] of Object.entries(METHODS)) {
      const form = promiseForm(name);
      /** @this {FileHandle} @param {unknown[]} args */
      const value = function (...args) {
        return this.#use(name, (fd) => form(fd, ...args));
      };
      Object.defineProperty(this.prototype, method, { value, writable: true, configurable: true });
    }
  }
}

module.exports = { FileHandle };
