// fs.ReadStream and fs.WriteStream.
const { invalidArgType, outOfRange } = require('../../format/errors.js');
const { validateInteger } = require('../../format/validate.js');
const { Buffer } = require('../lib/buffer.js');
const { Readable, Writable } = /** @type {any} */ (require('../lib/stream.js'));
const { streamError } = require('../stream/errors.js');
const { defineAccessors, inherit } = require('../stream/inherit.js');
const { fail } = require('../stream/lifecycle.js');
const { descriptorOf, optionsOf, pathOf } = require('./arguments.js');

/** The `fs` module puts itself here. Streams call through it, so that a library which patches it is heard. */
const defaults = { fs: /** @type {any} */ (undefined) };

/** @typedef {(error?: any, value?: any) => void} Callback */

const FILE = Symbol('file');

/** The calls that a stream makes, on a FileHandle. @param {any} handle */
function callsOn(handle) {
  /** @param {string} method @returns {(fd: number, ...args: any[]) => void} */
  const via =
    (method) =>
    (_fd, ...args) => {
      const callback = args.pop();
      handle[method](...args).then(
        (/** @type {any} */ done) => callback(null, done?.bytesRead ?? done?.bytesWritten),
        callback,
      );
    };
  return { read: via('read'), write: via('write'), writev: via('writev'), fsync: via('sync'), close: via('close') };
}

/** A stream's file. It is never closed under a read or write, whose descriptor could by then be another file's. */
class OpenFile {
  busy = false;
  /** @type {Callback | undefined} */
  whenIdle;

  /** @param {any} stream @param {any} calls @param {boolean} flushes */
  constructor(stream, calls, flushes) {
    this.stream = stream;
    this.calls = calls;
    this.flushes = flushes;
  }

  /**
   * Reads or writes once. The callback gets the count, unless the stream has been destroyed.
   * @param {'read' | 'write'} verb
   * @param {Uint8Array | Uint8Array[]} bytes
   * @param {Callback} callback
   */
  transfer(verb, bytes, callback) {
    const { stream } = this;
    this.busy = true;
    /** @type {Callback} */
    const done = (error, count) => {
      this.busy = false;
      if (!error && stream.pos !== undefined) stream.pos += count;
      callback(error, count);
      if (!this.busy) this.whenIdle?.(error);
    };
    try {
      if (Array.isArray(bytes)) this.calls.writev(stream.fd, bytes, stream.pos, done);
      else this.calls[verb](stream.fd, bytes, 0, bytes.length, stream.pos, done);
    } catch (error) {
      // A refused call must not keep the file from closing.
      this.busy = false;
      throw error;
    }
  }

  /** @param {unknown} reason @param {Callback} callback */
  close(reason, callback) {
    const { stream, calls } = this;
    const { fd } = stream;
    this.whenIdle = this.busy ? (error) => this.close(reason || error, callback) : undefined;
    if (this.busy) return;
    if (fd === null) return callback(reason);
    /** @param {unknown} earlier */
    const close = (earlier) => calls.close(fd, (/** @type {unknown} */ error) => callback(error || earlier || reason));
    if (this.flushes) calls.fsync(fd, close);
    else close(null);
    stream.fd = null;
  }
}

/** Returns the options for the stream's base class. @param {any} stream @param {unknown} path @param {any} given @param {string} usualFlags */
function setUp(stream, path, given, usualFlags) {
  /** @type {Record<string, any>} */
  const options = {};
  given = optionsOf(given);
  // Inherited options count too.
  for (const name in given) options[name] = given[name];
  const { fd, flags = usualFlags, mode = 0o666, start, autoClose = true } = options;
  let calls = options.fs ?? defaults.fs;
  if (fd == null) {
    Object.assign(stream, { fd: null, path: pathOf(path), flags, mode });
  } else if (typeof fd === 'number') {
    stream.fd = descriptorOf(fd);
  } else if (fd instanceof require('./handle.js').FileHandle) {
    stream.fd = fd.fd;
    calls = callsOn(fd);
    fd.on('close', () => stream.close());
  } else {
    throw invalidArgType('options.fd', ['number', 'FileHandle'], fd);
  }
  if (start !== undefined) validateInteger(start, 'start', 0);
  Object.assign(stream, { start, pos: start, [FILE]: new OpenFile(stream, calls, Boolean(options.flush)) });
  return { ...options, autoDestroy: autoClose };
}

/** graceful-fs and its kin bring an open() that emits its outcome. @param {any} stream @param {Callback} callback */
function openOwnWay(stream, callback) {
  const { emit } = stream;
  /** @param {string} event @param {unknown[]} args */
  stream.emit = (event, ...args) => {
    if (event === 'open' || event === 'error') {
      stream.emit = emit;
      callback(event === 'error' ? args[0] : null);
    }
    return event === 'error' || emit.call(stream, event, ...args);
  };
  stream.open();
}

/** @type {import('../stream/inherit.js').Methods} */
const shared = {
  _construct(callback) {
    if (typeof this.fd === 'number') return callback();
    if (typeof this.open === 'function') return openOwnWay(this, callback);
    this[FILE].calls.open(
      this.path,
      this.flags,
      this.mode,
      (/** @type {unknown} */ error, /** @type {number} */ fd) => {
        if (error) return callback(error);
        this.fd = fd;
        callback();
        this.emit('open', fd);
        this.emit('ready');
      },
    );
  },
  _destroy(error, callback) {
    this[FILE].close(error, callback);
  },
};

/** @this {any} @param {unknown} path @param {unknown} [given] @returns {any} */
function ReadStream(path, given) {
  if (!(this instanceof ReadStream)) return Reflect.construct(ReadStream, [path, given]);
  const stream = /** @type {any} */ (this);
  /** @type {Record<string, any>} */
  const options = setUp(stream, path, given, 'r');
  const { start = 0, end = Infinity } = options;
  if (end !== Infinity) validateInteger(end, 'end', 0);
  if (start > end) throw outOfRange('start', `<= "end" (here: ${end})`, start);
  Object.assign(stream, { end, bytesRead: 0 });
  Readable.call(stream, { highWaterMark: 64 * 1024, ...options });
}

inherit(ReadStream, Readable, {
  ...shared,
  _read(wanted) {
    const size = Math.min(wanted, this.end + 1 - (this.pos ?? this.bytesRead));
    if (size <= 0) return this.push(null);
    // A chunk that was left mostly empty, as at the end of a file, is used again.
    const chunk = this[FILE].spare?.length === size ? this[FILE].spare : Buffer.allocUnsafeSlow(size);
    /** @type {Callback} */
    const done = (error, count) => {
      if (this.destroyed) return;
      if (error) return fail(this, error);
      this.bytesRead += count;
      this[FILE].spare = count > 0 && count < size ? chunk : undefined;
      this.push(count === size ? chunk : count ? Buffer.from(chunk.subarray(0, count)) : null);
    };
    this[FILE].transfer('read', chunk, done);
  },
  close(callback) {
    if (typeof callback === 'function') require('../stream/finished.js').finished(this, callback);
    this.destroy();
  },
});

/** @this {any} @param {unknown} path @param {unknown} [given] @returns {any} */
function WriteStream(path, given) {
  if (!(this instanceof WriteStream)) return Reflect.construct(WriteStream, [path, given]);
  const stream = /** @type {any} */ (this);
  /** @type {Record<string, any>} */
  const options = setUp(stream, path, given, 'w');
  stream.bytesWritten = 0;
  Writable.call(stream, { ...options, decodeStrings: true });
  if (options.encoding) stream.setDefaultEncoding(options.encoding);
}

/** @param {any} stream @param {Uint8Array[]} chunks @param {Callback} callback */
function writeAll(stream, chunks, callback) {
  /** @type {Callback} */
  const done = (error, count) => {
    if (error || stream.destroyed) return callback(error || streamError('STREAM_DESTROYED', 'write'));
    stream.bytesWritten += count;
    if (count === chunks.reduce((size, chunk) => size + chunk.length, 0)) callback();
    else writeAll(stream, [Buffer.concat(chunks).subarray(count)], callback);
  };
  // The `fs` option may have only one of the two.
  const { write, writev } = stream[FILE].calls;
  const asList = writev && (chunks.length > 1 || !write);
  stream[FILE].transfer('write', asList ? chunks : chunks.length > 1 ? Buffer.concat(chunks) : chunks[0], done);
}

inherit(WriteStream, Writable, {
  ...shared,
  _write(bytes, _encoding, callback) {
    writeAll(this, [bytes], callback);
  },
  _writev(writes, callback) {
    writeAll(
      this,
      writes.map((/** @type {{chunk: Uint8Array}} */ { chunk }) => chunk),
      callback,
    );
  },
  close(callback) {
    if (callback && this.closed) return require('native:schedule').nextTick(callback);
    if (callback) this.on('close', callback);
    if (!this.autoClose) this.on('finish', () => this.destroy());
    this.end();
  },
  destroySoon: Writable.prototype.end,
});

for (const [Class, side] of /** @type {const} */ ([
  [ReadStream, '_readableState'],
  [WriteStream, '_writableState'],
])) {
  defineAccessors(
    Class.prototype,
    { pending: (stream) => stream.fd === null, autoClose: (stream) => stream[side].autoDestroy },
    { autoClose: (stream, value) => (stream[side].autoDestroy = value) },
  );
}

module.exports = { ReadStream, WriteStream, defaults };
