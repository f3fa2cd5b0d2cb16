// http.Agent: the connections to each origin, in use and free, and the requests that wait for one.
const { relaysHttp } = require('native:net');
const { inContext } = require('native:schedule');
const { unsupported } = require('../../format/errors.js');
const { validateNumber, validateOneOf, validateString } = require('../../format/validate.js');
const EventEmitter = require('../lib/events.js');
const { CONNECTION } = require('../net/socket.js');
const { isIP } = require('../net/addresses.js');
const { inherit } = require('../stream/inherit.js');

/** On a request that waits: its options, and a function that runs another in its async context. */
const WAITING = Symbol('waiting');

/** @typedef {Record<string, any[]>} Lists By the name of an origin. None is empty. */

/** @this {any} @param {any} [given] @returns {any} */
function Agent(given) {
  if (!(this instanceof Agent)) return Reflect.construct(Agent, [given]);
  const agent = /** @type {any} */ (this);
  EventEmitter.call(agent);
  const options = (agent.options = { __proto__: null, ...given });
  if (options.noDelay === undefined) options.noDelay = true;
  // A request's path is no Unix socket.
  options.path = null;
  const margin = options.agentKeepAliveTimeoutBuffer;
  Object.assign(agent, {
    defaultPort: options.defaultPort || 80,
    protocol: options.protocol || 'http:',
    requests: Object.create(null),
    sockets: Object.create(null),
    freeSockets: Object.create(null),
    keepAliveMsecs: options.keepAliveMsecs || 1000,
    keepAlive: options.keepAlive || false,
    maxSockets: options.maxSockets || Agent.defaultMaxSockets,
    maxFreeSockets: options.maxFreeSockets || 256,
    scheduling: options.scheduling || 'lifo',
    maxTotalSockets: options.maxTotalSockets === undefined ? Infinity : options.maxTotalSockets,
    totalSocketCount: 0,
    agentKeepAliveTimeoutBuffer: Number.isFinite(margin) && margin >= 0 ? margin : 1000,
  });
  validateOneOf(agent.scheduling, 'scheduling', ['fifo', 'lifo']);
  validateNumber(agent.maxTotalSockets, 'maxTotalSockets', 1);
  if (options.proxyEnv) throw unsupported("An Agent's proxyEnv option");
  agent.on('free', (/** @type {any} */ socket, /** @type {object} */ used) => freed(agent, socket, used));
}
Agent.defaultMaxSockets = Infinity;

/** @param {Lists} lists @param {string} name @param {unknown} item */
function remove(lists, name, item) {
  const index = lists[name]?.indexOf(item) ?? -1;
  if (index < 0) return;
  lists[name].splice(index, 1);
  if (lists[name].length === 0) delete lists[name];
}

/** @param {any} agent @param {string} name */
const countOf = (agent, name) => (agent.sockets[name]?.length ?? 0) + (agent.freeSockets[name]?.length ?? 0);

/** The name for TLS to ask for, which the Host header overrides. @param {any} request @param {string} host */
function serverNameOf(request, host) {
  const header = request.getHeader('host');
  if (header) {
    validateString(header, 'options.headers.host');
    host = /^\[(.*?)\]/.exec(header)?.[1] ?? (header[0] === '[' ? header : header.split(':', 1)[0]);
  }
  return isIP(host) ? '' : host;
}

/** @param {any} agent @param {any} request @param {object} given */
function optionsFor(agent, request, given) {
  const options = { __proto__: null, ...given, ...agent.options };
  if (options.socketPath) options.path = options.socketPath;
  if (!options.servername && options.servername !== '') options.servername = serverNameOf(request, options.host);
  return options;
}

/** @param {any} agent @param {any} request @param {any} socket */
function assign(agent, request, socket) {
  request.onSocket(socket);
  if (request.timeout !== undefined && request.timeout !== (agent.options.timeout || 0))
    socket.setTimeout(request.timeout);
}

/** @this {any} @param {unknown} error */
function freeSocketFailed(error) {
  this.destroy();
  this.emit('agentRemove', error);
}

/** Nothing was asked, so this could only be taken for the answer to the next request. @this {any} */
function freeSocketSpoke() {
  this.destroy();
}

/** A socket's exchange is over. @param {any} agent @param {any} socket @param {object} options */
function freed(agent, socket, options) {
  if (!socket.writable) return void socket.destroy();
  const name = agent.getName(options);
  const next = agent.requests[name]?.[0];
  if (next) {
    remove(agent.requests, name, next);
    const within = next[WAITING]?.within ?? call;
    return within(() => {
      socket[CONNECTION]?.enterContext();
      assign(agent, next, socket);
    });
  }
  const free = agent.freeSockets[name]?.length ?? 0;
  const hasRoom =
    free < agent.maxFreeSockets &&
    countOf(agent, name) <= agent.maxSockets &&
    agent.totalSocketCount <= agent.maxTotalSockets;
  if (!socket._httpMessage?.shouldKeepAlive || !agent.keepAlive || !hasRoom || !agent.keepSocketAlive(socket))
    return void socket.destroy();
  socket._httpMessage = null;
  agent.removeSocket(socket, options);
  socket.once('error', freeSocketFailed);
  socket[CONNECTION]?.divert(undefined, freeSocketSpoke.bind(socket));
  (agent.freeSockets[name] ??= []).push(socket);
}

/** @param {() => void} action */
const call = (action) => action();

/** @param {any} agent @param {any} socket @param {object} options */
function watch(agent, socket, options) {
  /** @type {Record<string, () => void>} */
  const listeners = {
    free: () => agent.emit('free', socket, options),
    close() {
      agent.totalSocketCount--;
      agent.removeSocket(socket, options);
    },
    timeout() {
      if (agent.freeSockets[agent.getName(options)]?.includes(socket)) socket.destroy();
    },
    agentRemove() {
      listeners.close();
      for (const event in listeners) socket.removeListener(event, listeners[event]);
    },
  };
  for (const event in listeners) socket.on(event, listeners[event]);
}

/** @param {any} agent @param {string} name */
function takeFree(agent, name) {
  for (let free; (free = agent.freeSockets[name]);) {
    const socket = agent.scheduling === 'fifo' ? free.shift() : free.pop();
    if (free.length === 0) delete agent.freeSockets[name];
    if (!socket.destroyed) return socket;
  }
  return undefined;
}

/** A socket in place of one that a tool's run may not have, if that is needed. @param {string} protocol @param {any} options */
function standInFor(protocol, options) {
  if (!options?._agentKey || options.path || !relaysHttp(options.host, Number(options.port))) return undefined;
  /** @type {string[]} */
  const names = Array.isArray(options.headers) ? options.headers.flat() : Object.keys(options.headers ?? {});
  const changesProtocol = /^connect$/i.test(options.method) || names.some((name) => /^upgrade$/i.test(name));
  return changesProtocol ? undefined : require('./relay.js').relayedSocket(protocol, options);
}

inherit(Agent, EventEmitter, {
  createConnection(...args) {
    return standInFor('http:', args[0]) ?? require('../lib/net.js').createConnection(...args);
  },
  getName({ host, port, localAddress, family, socketPath } = {}) {
    const name = `${host || 'localhost'}:${port || ''}:${localAddress || ''}`;
    return `${name}${family === 4 || family === 6 ? `:${family}` : ''}${socketPath ? `:${socketPath}` : ''}`;
  },

  addRequest(request, given, port, localAddress) {
    const options = optionsFor(this, request, typeof given === 'string' ? { host: given, port, localAddress } : given);
    const name = this.getName(options);
    const socket = takeFree(this, name);
    if (socket) {
      socket[CONNECTION]?.divert(null, null);
      socket[CONNECTION]?.enterContext();
      this.reuseSocket(socket, request);
      assign(this, request, socket);
      (this.sockets[name] ??= []).push(socket);
    } else if (countOf(this, name) < this.maxSockets && this.totalSocketCount < this.maxTotalSockets) {
      this.sockets[name] ??= [];
      this.createSocket(request, options, (/** @type {unknown} */ error, /** @type {any} */ made) => {
        if (this.sockets[name]?.length === 0) delete this.sockets[name];
        if (error) request.onSocket(made, error);
        else assign(this, request, made);
      });
    } else {
      request[WAITING] = { options, within: inContext(call) };
      (this.requests[name] ??= []).push(request);
    }
  },

  createSocket(request, given, callback) {
    const options = optionsFor(this, request, given);
    const timeout = request.timeout || this.options.timeout;
    if (timeout) options.timeout = timeout;
    const name = (options._agentKey = this.getName(options));
    options.encoding = null;
    if (this.keepAlive) Object.assign(options, { keepAlive: true, keepAliveInitialDelay: this.keepAliveMsecs });
    let waiting = true;
    /** @param {unknown} error @param {any} socket */
    const made = (error, socket) => {
      if (!waiting) return;
      waiting = false;
      if (error) return callback(error);
      (this.sockets[name] ??= []).push(socket);
      this.totalSocketCount++;
      watch(this, socket, options);
      callback(null, socket);
    };
    const socket = this.createConnection(options, made);
    if (socket) made(null, socket);
  },

  /** Makes a socket in its place for a request that waits, first of all one for the same origin. */
  removeSocket(socket, options) {
    const name = this.getName(options);
    remove(this.sockets, name, socket);
    if (!socket.writable) remove(this.freeSockets, name, socket);

    const wanted = this.requests[name] ? name : Object.keys(this.requests).find((key) => !this.sockets[key]?.length);
    const request = wanted === undefined ? undefined : this.requests[wanted][0];
    if (!request) return;
    const { options: own = options, within = call } = request[WAITING] ?? {};
    within(() =>
      this.createSocket(request, own, (/** @type {unknown} */ error, /** @type {any} */ made) => {
        if (!error) return void made.emit('free');
        remove(this.requests, /** @type {string} */ (wanted), request);
        request.onSocket(made, error);
      }),
    );
  },

  keepSocketAlive(socket) {
    socket.setKeepAlive(true, this.keepAliveMsecs);
    socket.unref();
    // The server may have said how long it will wait, and the socket is given up before then.
    const hint = /^timeout=(\d+)/.exec(socket._httpMessage?.res?.headers['keep-alive'] ?? '');
    const allowed = hint ? Math.max(0, Number(hint[1]) * 1000 - this.agentKeepAliveTimeoutBuffer) : Infinity;
    const timeout = Math.min(this.options.timeout || 0, allowed);
    if (socket.timeout !== timeout) socket.setTimeout(timeout);
    return allowed > 0;
  },
  reuseSocket(socket, request) {
    socket.removeListener('error', freeSocketFailed);
    request.reusedSocket = true;
    socket.ref();
  },
  destroy() {
    for (const socket of [this.freeSockets, this.sockets].flatMap(Object.values).flat()) socket.destroy();
  },
});

/** Scripts may replace `globalAgent`. */
module.exports = {
  Agent: /** @type {any} */ (Agent),
  globalAgent: Agent({ keepAlive: true, scheduling: 'lifo', timeout: 5000 }),
  standInFor,
};
