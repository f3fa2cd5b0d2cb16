// Sockets and servers that go through an IPC channel. The receiver confirms each before anything else is sent.
const native = require('native:net');
const { nextTick } = require('native:schedule');
const { codedError, unsupported } = require('../../format/errors.js');
const process = require('../lib/process.js');
const { Server } = require('../net/server.js');
const { LEFT, Socket } = require('../net/socket.js');
const { handleOf } = require('./stdio.js');

/** @typedef {import('./channel.js').Channel} Channel */

/** The name of each server that has given connections away, and who has them. @type {WeakMap<object, {key: string, borrowers: Set<Handles>}>} */
const lenders = new WeakMap();
let lenderCount = 0;

/** From now on the server counts its connections in other processes, and waits for them when it closes. @param {any} server */
function lenderOf(server) {
  const known = lenders.get(server);
  if (known) return known;
  const { key, borrowers } = {
    key: `${process.pid}:${++lenderCount}`,
    borrowers: /** @type {Set<Handles>} */ (new Set()),
  };
  const { close } = server;
  /** @type {Record<string, (this: any, callback: Function) => unknown>} */
  const methods = {
    getConnections(callback) {
      let [total, awaited] = [this._connections, borrowers.size + 1];
      const add = (count = 0) => ((total += count), --awaited || callback(null, total));
      for (const borrower of borrowers) borrower.ask('NODE_SOCKET_GET_COUNT', key, add);
      nextTick(add);
      return this;
    },
    close(callback) {
      this._connections += borrowers.size;
      for (const borrower of borrowers) borrower.ask('NODE_SOCKET_NOTIFY_CLOSE', key, () => this[LEFT]());
      return close.call(this, callback);
    },
  };
  for (const name in methods)
    Object.defineProperty(server, name, { value: methods[name], writable: true, configurable: true });
  lenders.set(server, { key, borrowers });
  return { key, borrowers };
}

class Handles {
  /** Who waits for each answer, by the number of the question. @type {Map<number, (count?: number) => void>} */
  questions = new Map();
  questionCount = 0;
  /** The lists that this channel is in. @type {Set<Set<Handles>>} */
  loans = new Set();
  /** The open sockets from each of the peer's servers, and who waits for the last. @type {Map<string, {count: number, emptied: (() => void)[]}>} */
  borrowed = new Map();

  /** @param {Channel} channel @param {(message: unknown, handle: unknown) => void} deliver */
  constructor(channel, deliver) {
    this.channel = channel;
    this.deliver = deliver;
  }

  /** Checks what send() was given. What a socket receives from here on is for the peer. @param {any} handle @param {any} [options] */
  prepare(handle, options) {
    if (!(handle instanceof Socket || handle instanceof Server || handleOf(handle)))
      throw codedError(TypeError, 'ERR_INVALID_HANDLE_TYPE', 'This handle type cannot be sent');
    if (handle.encrypted) throw unsupported('Sending a TLS socket to another process');
    if (handle instanceof Socket && !options?.keepOpen) handleOf(handle)?.pause();
  }

  /** @param {import('./channel.js').Letter} letter */
  send({ message, handle, options, callback }) {
    const fd = handleOf(handle)?.descriptor() ?? -1;
    if (fd < 0) return void this.channel.write(message, callback);
    const type = handle instanceof Socket ? 'net.Socket' : handle instanceof Server ? 'net.Server' : 'net.Native';
    const lender = handle.server && lenderOf(handle.server);
    if (lender) this.loans.add(lender.borrowers.add(this));
    if (this.channel.write({ cmd: 'NODE_HANDLE', type, msg: message, key: lender?.key }, callback, fd))
      this.channel.backlog = [];
    if (handle instanceof Socket && !options?.keepOpen) /** @type {any} */ (handle).destroy();
  }

  /** A peer that has gone has no connections. @param {string} cmd @param {string} key @param {(count?: number) => void} answered */
  ask(cmd, key, answered) {
    const seq = this.questionCount++;
    this.questions.set(seq, answered);
    this.post({ cmd, key, seq });
  }

  /** @param {object} message */
  post(message) {
    if (this.channel.target.connected) this.channel.send({ message, callback() {} });
  }

  disconnected() {
    for (const borrowers of this.loans) borrowers.delete(this);
    for (const answered of this.questions.values()) answered();
    this.questions.clear();
  }

  /** @param {string} key */
  borrowedFrom(key) {
    const entry = this.borrowed.get(key) ?? { count: 0, emptied: [] };
    this.borrowed.set(key, entry);
    return entry;
  }

  /** @param {{type: string, msg: unknown, key?: string}} message */
  accept({ type, msg, key }) {
    const fd = this.channel.pipe.takeDescriptor();
    this.channel.write({ cmd: fd < 0 ? 'NODE_HANDLE_NACK' : 'NODE_HANDLE_ACK' }, () => {});
    if (fd < 0) return;
    if (type === 'net.Socket') {
      const socket = Socket({ fd });
      const entry = this.borrowedFrom(key ?? '');
      entry.count++;
      socket.once('close', () => --entry.count || entry.emptied.splice(0).forEach((tell) => tell()));
      return this.deliver(msg, socket);
    }
    if (type === 'net.Server') {
      const server = Server().listen({ fd }, () => this.deliver(msg, server));
      return;
    }
    const handle = [true, false].reduce(
      (/** @type {any} */ found, listens) => (found < 0 ? native.adopt(fd, listens) : found),
      -1,
    );
    if (typeof handle !== 'number') return this.deliver(msg, handle);
    require('../lib/fs.js').closeSync(fd);
    this.channel.fail(unsupported(`Receiving a ${type} from another process`));
  }

  /** @param {any} message */
  received(message) {
    const { cmd, key, seq } = message;
    if (cmd === 'NODE_HANDLE') return this.accept(message);
    if (cmd === 'NODE_HANDLE_NACK')
      process.emitWarning('Handle did not reach the receiving process correctly', 'SentHandleNotReceivedWarning');
    if (cmd.startsWith('NODE_HANDLE_')) return this.channel.sendBacklog();
    if (cmd === 'NODE_SOCKET_GET_COUNT')
      return this.post({ cmd: 'NODE_SOCKET_COUNT', key, seq, count: this.borrowedFrom(key).count });
    if (cmd === 'NODE_SOCKET_NOTIFY_CLOSE') {
      const tell = () => this.post({ cmd: 'NODE_SOCKET_ALL_CLOSED', key, seq });
      return this.borrowedFrom(key).count ? this.borrowedFrom(key).emptied.push(tell) : tell();
    }
    const answered = this.questions.get(seq);
    this.questions.delete(seq);
    answered?.(message.count);
  }
}

module.exports = { Handles };
