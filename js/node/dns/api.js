// The functions of `dns` that ask name servers, with callbacks and with promises.
const { invalidArgValue, missingArgs } = require('../../format/errors.js');
const { validateFunction, validateString } = require('../../format/validate.js');
const { isIP, portOf } = require('../net/addresses.js');
const { Channel, lookupService } = require('./channel.js');
const { CODES } = require('./codes.js');
const { TYPES } = require('./records.js');

const CHANNEL = Symbol('channel');

/** What both modules' own functions use. @type {Channel | undefined} */
let shared;

/** @param {any} resolver @returns {Channel} */
const channelOf = (resolver) => resolver?.[CHANNEL] ?? (shared ??= new Channel());

/** @typedef {(start: (callback: (error: any, result?: any) => void) => void, callback: any) => any} Style */

/** @type {Style} */
function withCallback(start, callback) {
  validateFunction(callback, 'callback');
  start(callback);
}

/** @type {Style} */
const withPromise = (start) =>
  new Promise((resolve, reject) => start((error, result) => (error ? reject(error) : resolve(result))));

/** The methods that ask a question. On anything but a Resolver, they use the shared channel. @param {Style} style */
function questions(style) {
  /** @param {unknown} resolver @param {string} type @param {any} name @param {unknown} options @param {unknown} callback */
  const query = (resolver, type, name, options, callback) => {
    validateString(name, 'name');
    return style((done) => channelOf(resolver).query(type, name, options, done), callback ?? options);
  };
  /** @type {import('../stream/inherit.js').Methods} */
  const methods = {
    resolve(name, type, callback) {
      if (typeof type === 'function' && style === withCallback) [type, callback] = ['A', type];
      if (type === undefined && style === withPromise) type = 'A';
      validateString(type, 'rrtype');
      if (!Object.hasOwn(TYPES, type)) throw invalidArgValue('rrtype', type);
      return query(this, type, name, undefined, callback);
    },
    reverse(address, callback) {
      validateString(address, 'name');
      return style((done) => channelOf(this).reverse(address, done), callback);
    },
    getServers() {
      return channelOf(this).getServers();
    },
  };
  for (const [type, { method }] of Object.entries(TYPES)) {
    methods[`resolve${method}`] = function (name, options, callback) {
      return query(this, type, name, options, callback);
    };
  }
  return methods;
}

/** @param {any} address @param {unknown} port */
function checkService(address, port) {
  if (!isIP(address)) throw invalidArgValue('address', address);
  return portOf(port, 'Port');
}

/** @param {any[]} args */
function serviceWithPromise(...args) {
  if (args.length !== 2) throw missingArgs('address', 'port');
  const port = checkService(args[0], args[1]);
  return withPromise(
    (done) => lookupService(args[0], port, (error, hostname, service) => done(error, { hostname, service })),
    null,
  );
}

/** @param {any[]} args */
function serviceWithCallback(...args) {
  if (args.length !== 3) throw missingArgs('address', 'port', 'callback');
  const port = checkService(args[0], args[1]);
  withCallback((done) => lookupService(args[0], port, done), args[2]);
}
Reflect.set(serviceWithCallback, Symbol.for('nodejs.util.promisify.custom'), serviceWithPromise);

/** @param {boolean} promises */
function resolverApi(promises) {
  const methods = questions(promises ? withPromise : withCallback);
  class Resolver {
    /** @param {Record<string, any>} [options] */
    constructor(options) {
      Object.defineProperty(this, CHANNEL, { value: new Channel(options) });
    }

    cancel() {
      channelOf(this).opened?.cancel();
    }

    /** @param {unknown} servers */
    setServers(servers) {
      channelOf(this).setServers(servers);
    }

    /** @param {unknown} ipv4 @param {unknown} [ipv6] */
    setLocalAddress(ipv4, ipv6) {
      channelOf(this).setLocalAddress(ipv4, ipv6);
    }
  }
  Object.assign(Resolver.prototype, methods);
  return {
    lookupService: promises ? serviceWithPromise : serviceWithCallback,
    Resolver,
    /** Questions that are under way stay with the servers that they had. @param {unknown} servers */
    setServers(servers) {
      const channel = new Channel();
      channel.setServers(servers);
      shared = channel;
    },
    ...CODES,
    ...methods,
  };
}

module.exports = { resolverApi };
