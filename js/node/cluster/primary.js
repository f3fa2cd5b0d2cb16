// The primary of a cluster. It listens for its workers' servers, and deals the connections out in turn.
const native = require('native:net');
const { nextTick } = require('native:schedule');
const { listenOnFirst } = require('../net/server.js');
const { Worker, hear, tell } = require('./worker.js');

/** @returns {any} */
const thisProcess = () => require('../lib/process.js');

/** One listener, and the workers that share it. Each gets one connection at a time. */
class Dealer {
  /** @type {NetHandle[]} */
  #waiting = [];
  /** @type {Set<any>} */
  #free = new Set();
  /** The connection that each worker has yet to take or refuse. @type {Map<any, NetHandle | undefined>} */
  members = new Map();

  /** @param {string} key @param {NetHandle} listener */
  constructor(key, listener) {
    this.key = key;
    this.listener = listener;
    listener.report((event, connection) => {
      if (event !== native.CONNECTION || typeof connection === 'number') return;
      this.#waiting.push(connection);
      this.#deal();
    });
  }

  #deal() {
    for (const worker of this.#free) {
      const connection = this.#waiting.shift();
      if (!connection) return;
      this.#free.delete(worker);
      this.members.set(worker, connection);
      tell(worker.process, { act: 'connection', key: this.key }, connection);
    }
  }

  /** The worker is new, or has answered. @param {any} worker @param {boolean} took */
  release(worker, took) {
    const connection = this.members.get(worker);
    if (connection && took) connection.close();
    else if (connection) this.#waiting.unshift(connection);
    this.members.set(worker, undefined);
    this.#free.add(worker);
    this.#deal();
  }

  /** Returns whether it was the last. @param {any} worker */
  remove(worker) {
    const connection = this.members.get(worker);
    if (connection) this.#waiting.unshift(connection);
    this.members.delete(worker);
    this.#free.delete(worker);
    this.#deal();
    if (this.members.size) return false;
    for (const handle of [this.listener, ...this.#waiting]) handle.close();
    return true;
  }
}

/** @type {Map<string, Dealer>} */
const dealers = new Map();

/** @param {any} worker @param {string} key */
function leave(worker, key) {
  if (dealers.get(key)?.members.has(worker) && dealers.get(key)?.remove(worker)) dealers.delete(key);
}

/** @param {any} worker @param {{key: string, addresses: NetAddress[], options: object}} request */
function join(worker, { key, addresses, options }) {
  let dealer = dealers.get(key);
  if (!dealer) {
    const listener = listenOnFirst(addresses, options);
    if (listener instanceof Error)
      return tell(worker.process, { act: 'listened', key, error: { ...listener, message: listener.message } });
    dealers.set(key, (dealer = new Dealer(key, listener)));
  }
  tell(worker.process, { act: 'listened', key, address: dealer.listener.address(false) });
  dealer.release(worker, false);
}

/** @param {any} cluster */
function makePrimary(cluster) {
  let lastId = 0;
  /** @type {(() => void)[]} */
  const emptied = [];

  /** @param {any} worker @param {string} event @param {unknown[]} args */
  function announce(worker, event, ...args) {
    worker.emit(event, ...args);
    cluster.emit(event, worker, ...args);
  }

  /** @param {any} worker @param {string} state @param {string} event @param {unknown[]} args */
  function wane(worker, state, event, ...args) {
    for (const key of dealers.keys()) if (!worker.isConnected()) leave(worker, key);
    if (worker.isDead() && !worker.isConnected()) delete cluster.workers[worker.id];
    worker.exitedAfterDisconnect = Boolean(worker.exitedAfterDisconnect);
    worker.state = state;
    announce(worker, event, ...args);
    if (!Object.keys(cluster.workers).length) for (const callback of emptied.splice(0)) callback();
  }

  Object.assign(Worker.prototype, {
    /** @this {any} */
    disconnect() {
      this.exitedAfterDisconnect = true;
      tell(this.process, { act: 'disconnect' });
      return this;
    },
    /** @this {any} @param {string} [signal] */
    destroy(signal) {
      this.process.kill(signal || 'SIGTERM');
    },
  });

  Object.assign(cluster, {
    workers: {},
    settings: {},
    SCHED_NONE: 1,
    SCHED_RR: 2,
    schedulingPolicy: 2,

    /** @param {object} [options] */
    setupPrimary(options) {
      const { argv, execArgv } = thisProcess();
      const settings = { args: argv.slice(2), exec: argv[1], execArgv, silent: false, ...cluster.settings, ...options };
      cluster.settings = settings;
      nextTick(() => cluster.emit('setup', settings));
    },

    /** @param {object} [variables] */
    fork(variables) {
      cluster.setupPrimary();
      const { args, exec, ...options } = cluster.settings;
      const env = { ...thisProcess().env, ...variables, NODE_UNIQUE_ID: `${++lastId}` };
      const child = /** @type {any} */ (require('../lib/child_process.js')).fork(exec, args, { ...options, env });
      const worker = new Worker({ id: lastId, process: child });
      worker.on('message', (/** @type {unknown[]} */ ...given) => cluster.emit('message', worker, given[0], given[1]));
      child.once('exit', (/** @type {unknown[]} */ ...end) => wane(worker, 'dead', 'exit', ...end));
      child.once('disconnect', () => wane(worker, 'disconnected', 'disconnect'));
      hear(child, {
        online: () => announce(worker, (worker.state = 'online')),
        listen: (request) => join(worker, request),
        listening: ({ info }) => announce(worker, (worker.state = 'listening'), info),
        answer: ({ key, took }) => dealers.get(key)?.members.has(worker) && dealers.get(key)?.release(worker, took),
        close: ({ key }) => leave(worker, key),
        leaving: () => (worker.exitedAfterDisconnect = true),
      });
      nextTick(() => cluster.emit('fork', worker));
      return (cluster.workers[worker.id] = worker);
    },

    /** @param {() => void} [callback] */
    disconnect(callback) {
      const workers = Object.values(cluster.workers);
      for (const worker of workers) if (worker.isConnected()) worker.disconnect();
      if (typeof callback !== 'function') return;
      if (workers.length) emptied.push(callback);
      else nextTick(callback);
    },
  });
  cluster.setupMaster = cluster.setupPrimary;
}

module.exports = { makePrimary };
