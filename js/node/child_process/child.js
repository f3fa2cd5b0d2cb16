// ChildProcess, and spawn().
const native = require('native:child_process');
const net = require('native:net');
const { setTimeout } = require('native:node_timers');
const { nextTick } = require('native:schedule');
const { abortError, describeErrno, errnoError } = require('../../format/errors.js');
const check = require('../../format/validate.js');
const EventEmitter = require('../lib/events.js');
const { inherit } = require('../stream/inherit.js');
const { checkLimits, commandOf, describeEnding, readSpawn, signalNumber } = require('./options.js');
const { handleOf, readStdio } = require('./stdio.js');

/** Failures that are an `error` event. Any other is thrown. */
const REPORTED = ['EACCES', 'EAGAIN', 'EMFILE', 'ENFILE', 'ENOENT'];

/** Output that another child has been given to read. @type {WeakSet<object>} */
const lent = new WeakSet();
const announcements = require('../lib/diagnostics_channel.js').channel('child_process');

/** @this {any} */
function ChildProcess() {
  Reflect.apply(EventEmitter, this, []);
  this._closesNeeded = 1;
  this._closesGot = 0;
  this.connected = false;
  this.signalCode = null;
  this.exitCode = null;
  this.killed = false;
  this.spawnfile = null;
  /** @type {ProcessHandle | null} */
  this._handle = null;
  if (announcements.hasSubscribers) announcements.publish({ process: this });
}

/** `close` waits for the exit, the channel and each stream of output. @param {any} child */
function partClosed(child) {
  if (++child._closesGot === child._closesNeeded) child.emit('close', child.exitCode, child.signalCode);
}

/** @param {any} child @param {string} event @param {unknown[]} args */
function finish(child, event, ...args) {
  child._handle = null;
  child.stdin?.destroy();
  child.emit(event, ...args);
  // Output that nothing reads by then is dropped, or it would never end.
  nextTick(() => {
    for (const stream of child.stdio ?? []) if (stream?.readable && !lent.has(stream)) stream.resume();
  });
  partClosed(child);
}

/** @param {any} child @param {number} errno */
function failed(child, errno) {
  const error = errnoError(errno, `spawn ${child.spawnfile}`);
  child.exitCode = errno;
  finish(child, 'error', Object.assign(error, { path: child.spawnfile, spawnargs: child.spawnargs.slice(1) }));
}

/** @param {any} child @param {number} fd @param {number} place */
function openStream(child, fd, place) {
  const socket = require('../net/socket.js').Socket({ fd, readable: place > 0 });
  if (place === 0) return socket;
  child._closesNeeded++;
  return socket.on('close', () => partClosed(child));
}

/** We stop reading a socket that the child now has, until the script asks for its data again. @param {any} entry */
function lend(entry) {
  if (!handleOf(entry) || !entry._readableState) return;
  lent.add(entry);
  handleOf(entry)?.pause();
  entry.pause().once('resume', () => handleOf(entry)?.resume());
}

inherit(ChildProcess, EventEmitter, {
  spawn(options) {
    check.validateObject(options, 'options');
    const { entries, channel, streams } = readStdio(options.stdio || 'pipe');
    check.validateOneOf(options.serialization, 'options.serialization', [undefined, 'json', 'advanced']);
    const { serialization = 'json' } = options;
    if (options.envPairs !== undefined) check.validateArray(options.envPairs, 'options.envPairs');
    check.validateString(options.file, 'options.file');
    if (options.args !== undefined) check.validateArray(options.args, 'options.args');
    this.spawnfile = options.file;
    this.spawnargs = options.args ?? [];

    const variables = [`NODE_CHANNEL_FD=${channel}`, `NODE_CHANNEL_SERIALIZATION_MODE=${serialization}`];
    const handle = native.spawn(commandOf(options, streams, channel < 0 ? [] : variables), (ending) => {
      [this.exitCode, this.signalCode] = describeEnding(ending);
      finish(this, 'exit', this.exitCode, this.signalCode);
    });
    const errno = Math.min(handle.pid, 0);
    if (errno) {
      const [code] = describeErrno(errno);
      const hasStreams = REPORTED.includes(code) && code !== 'EMFILE' && code !== 'ENFILE';
      if (!hasStreams)
        for (const fd of handle.ends) if (fd >= 0) /** @type {NetHandle} */ (net.adopt(fd, false)).close();
      if (!REPORTED.includes(code)) throw errnoError(errno, 'spawn');
      nextTick(failed, this, errno);
      if (!hasStreams) return errno;
    } else {
      this._handle = handle;
      nextTick(() => this.emit('spawn'));
    }

    this.pid = errno ? undefined : handle.pid;
    entries.forEach(lend);
    const stdio = handle.ends.map((fd, place) => (fd < 0 || place === channel ? null : openStream(this, fd, place)));
    [this.stdin, this.stdout, this.stderr] = stdio;
    this.stdio = stdio;
    if (channel >= 0) {
      this._closesNeeded++;
      require('./channel.js').connect(this, handle.ends[channel], serialization, () => partClosed(this));
    }
    return errno;
  },

  kill(signal = 'SIGTERM') {
    const number = signal === 0 ? 0 : signalNumber(signal);
    const errno = this._handle?.kill(number);
    if (errno === 0) return (this.killed = true);
    if (errno) this.emit('error', errnoError(errno, 'kill'));
    return false;
  },
  ref() {
    this._handle?.ref(true);
  },
  unref() {
    this._handle?.ref(false);
  },
  [Reflect.get(Symbol, 'dispose')]() {
    if (!this.killed) this.kill();
  },
});

/** @param {any} child @param {number} signal @param {any} abortSignal */
function killOnAbort(child, signal, abortSignal) {
  const abort = () => child.kill(signal) && child.emit('error', abortError(abortSignal.reason));
  if (abortSignal.aborted) nextTick(abort);
  else if (child._handle) child.once('exit', require('../stream/finished.js').onAbort(abortSignal, abort));
}

/** @param {unknown} file @param {unknown} [args] @param {unknown} [given] */
function spawn(file, args, given) {
  const options = readSpawn(file, args, given);
  const signal = checkLimits({ timeout: options.timeout, killSignal: options.killSignal });
  check.validateAbortSignal(options.signal, 'options.signal');
  const child = new /** @type {any} */ (ChildProcess)();
  child.spawn(options);
  if (options.timeout && child._handle) {
    const timer = setTimeout(() => child.kill(signal), options.timeout);
    child.once('exit', () => timer.close());
  }
  if (options.signal) killOnAbort(child, signal, options.signal);
  return child;
}

module.exports = { ChildProcess, spawn };
