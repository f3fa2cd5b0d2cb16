// A worker of a cluster. Its servers get their connections from the primary.
const native = require('native:net');
const { UNIX } = require('../net/addresses.js');
const { sharing } = require('../net/server.js');
const { Worker, hear, tell } = require('./worker.js');

/** @type {any} */
const process = require('../lib/process.js');

/**
 * By their keys. Servers in different workers share a listener if their keys are the same.
 * @type {Map<string, {server: any, settle: (message: any) => void, report?: (event: number, value: unknown) => void}>}
 */
const servers = new Map();

/** @type {NonNullable<typeof sharing.listen>} */
function listen(server, addresses, { backlog, ipv6Only }, done) {
  const [host, port, family] = addresses[0];
  // Each further server that asks for any port gets another.
  let key = JSON.stringify([host, port, family]);
  if (port && servers.has(key)) key += ` ${process.pid}`;
  while (servers.has(key)) key += '+';
  /** @type {typeof servers extends Map<string, infer Entry> ? Entry : never} */
  const entry = {
    server,
    settle({ address, error }) {
      if (error) return (servers.delete(key), done(Object.assign(new Error(error.message), error)));
      const close = () => (servers.delete(key), tell(process, { act: 'close', key }));
      // The channel to the primary keeps a worker alive.
      done({
        address: () => address,
        close,
        ref() {},
        report: (/** @type {any} */ listener) => (entry.report = listener),
      });
      const where = family === UNIX ? { addressType: -1, address: host, port: -1 } : undefined;
      const info = where ?? {
        addressType: addresses.length > 1 ? 4 : family,
        address: addresses.length > 1 ? null : host,
        port: address[1],
      };
      server.once('listening', () => {
        tell(process, { act: 'listening', info });
      });
    },
  };
  servers.set(key, entry);
  const path = family === UNIX && host[0] !== '\0' && require('../lib/path.js').resolve(host);
  tell(process, {
    act: 'listen',
    key,
    addresses: path ? [[path, 0, UNIX]] : addresses,
    options: { backlog, ipv6Only },
  });
}

/** @param {any} cluster @param {number} id */
function makeMember(cluster, id) {
  const worker = (cluster.worker = new Worker({ id, process, state: 'online' }));

  /** Lets its servers finish first. */
  function leave() {
    if (worker.state === 'disconnecting') return;
    Object.assign(worker, { exitedAfterDisconnect: true, state: 'disconnecting' });
    tell(process, { act: 'leaving' });
    const open = [...servers.values()].filter(({ report }) => report);
    let left = open.length + 1;
    const closed = () => --left || !process.connected || process.disconnect();
    for (const { server } of open) server.close(closed);
    closed();
  }

  Object.assign(Worker.prototype, {
    disconnect: () => (leave(), worker),
    destroy() {
      worker.exitedAfterDisconnect = true;
      if (!process.connected) process.exit(0);
      tell(process, { act: 'leaving' });
      process.once('disconnect', () => process.exit(0)).disconnect();
    },
  });
  process.once('disconnect', () => {
    worker.emit('disconnect');
    if (!worker.exitedAfterDisconnect) process.exit(0);
  });
  hear(process, {
    disconnect: leave,
    listened: (message) => servers.get(message.key)?.settle(message),
    connection({ key }, connection) {
      const report = servers.get(key)?.report;
      tell(process, { act: 'answer', key, took: Boolean(report) });
      if (report) report(native.CONNECTION, connection);
      else connection.close();
    },
  });
  sharing.listen = listen;
  tell(process, { act: 'online' });
}

module.exports = { makeMember };
