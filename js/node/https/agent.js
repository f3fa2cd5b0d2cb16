// https.Agent: an http.Agent that keeps connections apart by their TLS settings, and resumes sessions.
const { Agent: HttpAgent, standInFor } = require('../http/agent.js');
const tls = require('../lib/tls.js');
const { inherit } = require('../stream/inherit.js');
const { fingerprint } = require('../tls/context.js');

const USUAL_CACHED_SESSIONS = 100;
/** In the order that they have in an origin's name. */
const NAMED = (
  'ca cert clientCertEngine ciphers key pfx rejectUnauthorized servername minVersion maxVersion secureProtocol crl ' +
  'honorCipherOrder ecdhCurve dhparam secureOptions sessionIdContext sigalgs privateKeyIdentifier privateKeyEngine'
).split(' ');

/** @this {any} @param {any} [given] @returns {any} */
function Agent(given) {
  if (!(this instanceof Agent)) return Reflect.construct(Agent, [given]);
  const agent = /** @type {any} */ (this);
  HttpAgent.call(agent, { ...given, defaultPort: given?.defaultPort ?? 443, protocol: given?.protocol ?? 'https:' });
  agent.maxCachedSessions = agent.options.maxCachedSessions ?? USUAL_CACHED_SESSIONS;
  agent._sessionCache = { map: {}, list: [] };
}

/** @param {any} value @returns {string} */
function textOf(value) {
  if (Array.isArray(value)) return value.map(textOf).join();
  if (typeof value !== 'object' || !value) return `${value ?? ''}`;
  // Binary bytes would be lost in the decoding, and two archives could get one name.
  const text = ArrayBuffer.isView(value) && `${value}`;
  return text && !/\ufffd|^\[object/.test(text) ? text : fingerprint(value);
}

/** @type {WeakMap<object, number>} */
const numbers = new WeakMap();
let lastNumber = 0;

/** A connection that passed one check may not stand in for another's. @param {any} object */
function numberOf(object) {
  if (Object(object) !== object) return '';
  if (!numbers.has(object)) numbers.set(object, ++lastNumber);
  return `:#${numbers.get(object)}`;
}

inherit(Agent, HttpAgent, {
  createConnection(...args) {
    const options = { ...args.find((value) => typeof value === 'object' && value) };
    if (typeof args[0] === 'number') options.port = args[0];
    if (typeof args[1] === 'string') options.host = args[1];
    const name = options._agentKey;
    if (name) options.session ??= this._getSession(name);
    const socket = standInFor('https:', options) ?? tls.connect(options);
    if (name && this.maxCachedSessions > 0) {
      socket.on('session', (/** @type {Uint8Array} */ session) => this._cacheSession(name, session));
      socket.once('close', (/** @type {boolean} */ failed) => failed && this._evictSession(name));
    }
    if (this.listenerCount('keylog') > 0)
      socket.on('keylog', (/** @type {Uint8Array} */ line) => this.emit('keylog', line, socket));
    return socket;
  },
  getName(options = {}) {
    let name = HttpAgent.prototype.getName.call(this, options);
    for (const key of NAMED) {
      const value = options[key];
      if (value === undefined || (key === 'servername' && value === options.host)) name += ':';
      else name += `:${key === 'sigalgs' ? JSON.stringify(value) : textOf(value)}`;
    }
    for (const key of ['checkServerIdentity', 'secureContext'])
      if (options[key] !== this.options?.[key]) name += numberOf(options[key]);
    return name;
  },
  _getSession(name) {
    return this._sessionCache.map[name];
  },
  _cacheSession(name, session) {
    const { map, list } = this._sessionCache;
    if (this.maxCachedSessions === 0) return;
    if (!map[name] && list.push(name) > this.maxCachedSessions) delete map[list.shift()];
    map[name] = session;
  },
  _evictSession(name) {
    const { map, list } = this._sessionCache;
    if (map[name]) list.splice(list.indexOf(name), 1);
    delete map[name];
  },
});

/** Scripts may replace `globalAgent`. */
module.exports = {
  Agent: /** @type {any} */ (Agent),
  globalAgent: Agent({ keepAlive: true, scheduling: 'lifo', timeout: 5000 }),
};
