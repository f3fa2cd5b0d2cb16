// The calls that open, read and write files.
const { AFTER_OPEN, flags: bits, jobs } = require('native:fs');
const { decode } = require('../../webapi/encoding/codec.js');
const { throwIfAborted, validateBuffer, validateInteger, validateObject } = require('../../format/validate.js');
const given = require('./arguments.js');

const { bytesOf, check, descriptorOf, errno, failed, flagsOf, modeOf, optionsOf, pathOf, positionOf } = given;
/** Buffer's quick constructor. A script that reads only text never loads it. @type {any} */
let Bytes;
const errors = () => require('../../format/errors.js');

/** @param {number} result @param {string} syscall @param {import('./arguments.js').Path | number} file */
function failWhole(result, syscall, file) {
  if (result < -AFTER_OPEN) check(result + AFTER_OPEN, syscall);
  check(result, typeof file === 'number' ? syscall : 'open', file);
}

/** @param {Uint8Array} bytes @param {any} offset @param {any} length */
function partOf(bytes, offset, length) {
  offset ??= 0;
  validateInteger(offset, 'offset', 0);
  if (offset > bytes.length) throw errors().outOfRange('offset', `<= ${bytes.length}`, offset);
  const room = bytes.length - offset;
  if (typeof length !== 'number') length = room;
  if (length < 0 || length > room) throw errors().outOfRange('length', length < 0 ? '>= 0' : `<= ${room}`, length);
  return length === bytes.length ? bytes : new Uint8Array(bytes.buffer, bytes.byteOffset + offset, length);
}

/** @param {unknown} buffers */
function viewsOf(buffers) {
  if (!Array.isArray(buffers) || !buffers.every(ArrayBuffer.isView))
    throw errors().invalidArgType('buffers', 'ArrayBufferView[]', buffers);
  return buffers.map((view) => bytesOf(view, undefined, 'buffers'));
}

/** As in jobs.h. */
const [FLUSHES, IN_CHUNKS] = [1, 2];

/** @param {string} usualFlag @returns {(...args: any[]) => import('./arguments.js').Plan} */
const wholeWriter = (usualFlag) =>
  /** @this {unknown} */
  function* (path, data, options) {
    const { encoding, flag, mode, flush, signal } = optionsOf(options);
    const bytes = bytesOf(data, encoding, 'data');
    const file = given.pathOrDescriptor(path);
    throwIfAborted(signal);
    const how = (flush ? FLUSHES : 0) | (this === 'promise' ? IN_CHUNKS : 0);
    const result = yield [jobs.writeFile, file, bytes, flagsOf(flag || usualFlag), modeOf(mode, 0o666), how];
    if (failed(result)) failWhole(result, 'write', file);
    throwIfAborted(signal);
  };

/** @param {any} length */
const lengthOf = (length = 0) => (validateInteger(length, 'len'), Math.max(0, length));

/** @type {import('./arguments.js').Calls} */
const calls = {
  *open(path, flags, mode) {
    path = pathOf(path);
    return check(yield [jobs.open, path, null, flagsOf(flags), modeOf(mode, 0o666)], 'open', path);
  },
  *close(fd) {
    check(yield [jobs.close, descriptorOf(fd)], 'close');
  },

  *read(fd, buffer, offset, length, position) {
    fd = descriptorOf(fd);
    if (buffer == null || (offset === undefined && typeof buffer === 'object' && !ArrayBuffer.isView(buffer))) {
      offset = buffer;
      buffer = offset?.buffer ?? require('../lib/buffer.js').Buffer.alloc(16384);
    }
    validateBuffer(buffer);
    if (offset && typeof offset === 'object') {
      validateObject(offset, 'options');
      ({ offset, length, position } = offset);
    }
    if (length && buffer.byteLength === 0)
      throw errors().invalidArgValue('buffer', buffer, 'is empty and cannot be written');
    const part = partOf(bytesOf(buffer, undefined, 'buffer'), offset, length);
    const bytesRead = part.length && check(yield [jobs.read, fd, part, 0, 0, positionOf(position)], 'read');
    return { bytesRead, buffer };
  },
  *readv(fd, buffers, position) {
    const views = viewsOf(buffers);
    const all = new Uint8Array(views.reduce((size, view) => size + view.length, 0));
    const bytesRead = check(yield [jobs.read, descriptorOf(fd), all, 0, 0, positionOf(position)], 'read');
    let rest = all.subarray(0, bytesRead);
    for (const view of views) {
      view.set(rest.subarray(0, view.length));
      rest = rest.subarray(view.length);
    }
    return { bytesRead, buffers };
  },
  *write(fd, buffer, offset, length, position) {
    fd = descriptorOf(fd);
    let bytes;
    if (typeof buffer === 'string') {
      bytes = bytesOf(buffer, typeof length === 'string' ? length : undefined, 'buffer');
      position = offset;
    } else {
      if (offset && typeof offset === 'object') ({ offset, length, position } = offset);
      bytes = partOf(bytesOf(buffer, undefined, 'buffer'), offset, length);
    }
    const at = Number.isInteger(position) || typeof position === 'bigint' ? Number(position) : -1;
    return { bytesWritten: check(yield [jobs.write, fd, bytes, 0, 0, at], 'write'), buffer };
  },
  *writev(fd, buffers, position) {
    const all = require('../lib/buffer.js').Buffer.concat(viewsOf(buffers));
    return { bytesWritten: (yield* calls.write(fd, all, 0, all.length, position)).bytesWritten, buffers };
  },

  *readFile(path, options) {
    const { encoding, flag, signal } = optionsOf(options);
    const file = given.pathOrDescriptor(path);
    throwIfAborted(signal);
    const result = yield [jobs.readFile, file, null, flagsOf(flag), 0o666];
    throwIfAborted(signal);
    if (result === errno.EFBIG - AFTER_OPEN) {
      const size = check(yield [jobs.stat, file], 'fstat').size || 'unknown';
      throw errors().codedError(RangeError, 'ERR_FS_FILE_TOO_LARGE', `File size (${size}) is greater than 2 GiB`);
    }
    if (failed(result)) failWhole(result, 'read', file);
    if (encoding && encoding !== 'buffer') return decode(new Uint8Array(result), encoding);
    return new (Bytes ??= require('../lib/buffer.js') && require('../buffer/class.js').Bytes)(result);
  },
  writeFile: wholeWriter('w'),
  appendFile: wholeWriter('a'),

  *copyFile(from, to, mode) {
    [from, to] = [pathOf(from, 'src'), pathOf(to, 'dest')];
    validateInteger((mode ??= 0), 'mode', 0, 7);
    const { COPYFILE_EXCL, COPYFILE_FICLONE_FORCE } = require('./constants.js').constants;
    if (mode & COPYFILE_FICLONE_FORCE) throw errors().unsupported('COPYFILE_FICLONE_FORCE');
    check(yield [jobs.copyFile, from, to, mode & COPYFILE_EXCL ? bits.O_EXCL : 0], 'copyfile', from, to);
  },

  *ftruncate(fd, length) {
    check(yield [jobs.truncate, descriptorOf(fd), null, 0, 0, lengthOf(length)], 'ftruncate');
  },
  *truncate(path, length) {
    length = lengthOf(length);
    const fd = yield* calls.open(path, 'r+');
    try {
      yield* calls.ftruncate(fd, length);
    } finally {
      yield* calls.close(fd);
    }
  },
  *fsync(fd) {
    check(yield [jobs.sync, descriptorOf(fd)], 'fsync');
  },
  *fdatasync(fd) {
    check(yield [jobs.sync, descriptorOf(fd)], 'fdatasync');
  },
};

module.exports = calls;
