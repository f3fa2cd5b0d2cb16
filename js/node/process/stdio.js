// process.stdin, stdout and stderr.
const { inContext } = require('native:schedule');
const host = require('native:host');
const { Readable, Writable } = /** @type {any} */ (require('../lib/stream.js'));
const lifecycle = require('./lifecycle.js');

const errors = () => require('../../format/errors.js');

/** Writes at once, however slow the reader, so no exit loses anything. */
class Output extends Writable {
  #direct = true;

  /** @param {1 | 2} fd */
  constructor(fd) {
    super({ decodeStrings: false });
    this.fd = fd;
    this._isStdio = true;
  }

  /** @param {string | Uint8Array} chunk @param {string} encoding @param {(error?: Error) => void} done */
  _write(chunk, encoding, done) {
    const bytes = typeof chunk === 'string' ? require('../../webapi/encoding/codec.js').encode(chunk, encoding) : chunk;
    const errno = host.write(this.fd, bytes);
    done(errno ? this.#failure(errno) : undefined);
  }

  /** @param {number} errno */
  #failure(errno) {
    if (!this.listenerCount('error')) lifecycle.writeFailed(errno);
    return errors().errnoError(errno, 'write');
  }

  /** Plain text needs none of a stream's bookkeeping. @param {any} chunk @param {any} [encoding] @param {any} [done] */
  write(chunk, encoding, done) {
    const plain = typeof chunk === 'string' && encoding === undefined && done === undefined && this.#direct;
    if (!plain) return super.write(chunk, encoding, done);
    const errno = host.write(this.fd, chunk.toWellFormed());
    if (errno) this.destroy(this.#failure(errno));
    return !errno;
  }

  cork() {
    this.#direct = false;
    super.cork();
  }

  /** @param {string} encoding */
  setDefaultEncoding(encoding) {
    this.#direct = false;
    return super.setDefaultEncoding(encoding);
  }

  /** Whether `console` may go round this stream, as nothing could tell. */
  get untouched() {
    return this.#direct && this.write === plainWrite && !this.listenerCount('error');
  }

  /** The descriptor stays open, so the stream stays usable. @param {Error | null} error @param {Function} done */
  _destroy(error, done) {
    done(error);
    this._undestroy();
  }
}

const plainWrite = Output.prototype.write;

/** Reads, and keeps the loop alive, only while something consumes it. */
class Input extends Readable {
  /** @type {import('native:process_sources').Source | undefined} */
  #source;
  #referenced = true;
  #wanted = false;
  fd = 0;

  constructor() {
    super();
    this.on('pause', () => this.#adjust());
    this.on('resume', () => this.#adjust());
  }

  #adjust() {
    const paused = this.readableFlowing === false && !this.listenerCount('readable');
    if (this.#wanted && !paused) {
      this.#source ??= require('native:process_sources').onInput(inContext((read) => this.#take(read)));
      this.#source[this.#referenced ? 'ref' : 'unref']();
    } else {
      this.#source?.close();
      this.#source = undefined;
    }
  }

  /** @param {Uint8Array | number} read */
  #take(read) {
    this.#wanted = false;
    this.#adjust();
    if (typeof read === 'number') this.destroy(errors().errnoError(read, 'read'));
    else this.push(read.length ? read : null);
  }

  _read() {
    this.#wanted = true;
    this.#adjust();
  }

  /** A new `readable` listener calls this, even while an earlier `_read` is unanswered. @param {number} [size] */
  read(size) {
    this.#adjust();
    return super.read(size);
  }

  /** @param {Error | null} error @param {Function} done */
  _destroy(error, done) {
    this.#wanted = false;
    this.#adjust();
    done(error);
  }

  ref() {
    this.#referenced = true;
    this.#adjust();
    return this;
  }

  unref() {
    this.#referenced = false;
    this.#adjust();
    return this;
  }
}

/** @param {1 | 2} fd */
function openOutput(fd) {
  const stream = new (host.isTerminal(fd) ? require('./terminal.js').WriteStream : Output)(fd);
  const { streams } = require('../../format/console/hooks.js').hooks;
  Object.defineProperty(streams, fd, { get: () => (stream.untouched ? undefined : stream), configurable: true });
  return stream;
}

const openInput = () => new (host.isTerminal(0) ? require('./terminal.js').ReadStream : Input)();

module.exports = { Output, Input, openOutput, openInput };
