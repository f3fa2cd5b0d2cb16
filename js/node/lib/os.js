const host = require('native:host');
const native = require('native:os');
const { arch, platform } = require('native:process');
const { defineLazily } = require('../../host/lazy.js');

const MILLISECONDS_A_TICK = 10;

const env = () => require('../process/env.js').env;
const validate = () => require('../../format/validate.js');

/** Empty where /proc is hidden. @param {string} name */
function readProc(name) {
  try {
    return host.readText(`/proc/${name}`);
  } catch {
    return '';
  }
}

function cpus() {
  const details = readProc('cpuinfo').split('\n\n');
  return Array.from(readProc('stat').matchAll(/^cpu\d+ (.*)/gm), ([, ticks], i) => {
    const [user, nice, sys, idle, , irq] = ticks.split(' ').map((count) => Number(count) * MILLISECONDS_A_TICK);
    return {
      model: /^model name\s*: (.*)/m.exec(details[i])?.[1] ?? 'unknown',
      speed: Number(/^cpu MHz\s*: (\d+)/m.exec(details[i])?.[1] ?? 0),
      times: { user, nice, sys, idle, irq },
    };
  });
}

/** @param {string} netmask */
function prefixLength(netmask) {
  const groups = netmask.split(/[.:]/).map((group) => parseInt(group || '0', netmask.includes(':') ? 16 : 10));
  return groups
    .map((group) => group.toString(2))
    .join('')
    .replaceAll('0', '').length;
}

function networkInterfaces() {
  const rows = native.addresses();
  /** @type {Record<string, object[]>} */
  const interfaces = {};
  for (const [name, address, netmask, internal, scopeid] of rows.filter((row) => row[2])) {
    const mac = rows.find((row) => row[0] === name.split(':')[0] && !row[2])?.[1] ?? '00:00:00:00:00:00';
    const family = address.includes(':') ? 'IPv6' : 'IPv4';
    const cidr = `${address}/${prefixLength(netmask)}`;
    const entry = { address, netmask, family, mac, internal: Boolean(internal), cidr };
    (interfaces[name] ??= []).push(family === 'IPv6' ? { ...entry, scopeid } : entry);
  }
  return interfaces;
}

/** @type {Record<string, any>} */
const os = {
  arch: () => arch,
  availableParallelism: () => native.parallelism(),
  cpus,
  endianness: () => (new Uint8Array(Uint16Array.of(1).buffer)[0] ? 'LE' : 'BE'),
  freemem: () => Number(/^MemAvailable: *(\d+)/m.exec(readProc('meminfo'))?.[1] ?? 0) * 1024,
  getPriority(pid = 0) {
    validate().validateInt32(pid, 'pid');
    return native.priority(pid);
  },
  homedir: () => env().HOME ?? native.user()[1],
  hostname: () => native.names()[1],
  loadavg: () => native.figures().slice(2),
  networkInterfaces,
  platform: () => platform,
  release: () => native.names()[2],
  /** @param {number} pid @param {number} [priority] */
  setPriority(pid, priority) {
    if (priority === undefined) [pid, priority] = [0, pid];
    validate().validateInt32(pid, 'pid');
    validate().validateInt32(priority, 'priority', -20, 19);
    native.priority(pid, priority);
  },
  tmpdir: () => (env().TMPDIR || env().TMP || env().TEMP || '/tmp').replace(/(?<=.)\/$/, ''),
  totalmem: () => native.figures()[1],
  type: () => native.names()[0],
  /** @param {{encoding?: string}} [options] */
  userInfo(options) {
    const [name, home, program, uid, gid] = native.user();
    const [username, homedir, shell] = [name, home, program].map((text) =>
      options?.encoding === 'buffer' ? require('./buffer.js').Buffer.from(text) : text,
    );
    return { __proto__: null, uid, gid, username, homedir, shell };
  },
  uptime: () => native.figures()[0],
  version: () => native.names()[3],
  machine: () => native.names()[4],
};

// Old code writes `${os.platform}` without the call.
for (const name of 'arch availableParallelism endianness freemem homedir hostname machine platform release tmpdir totalmem type uptime version'.split(
  ' ',
)) {
  os[name][Symbol.toPrimitive] = () => os[name]();
}

Object.assign(os, { EOL: '\n', devNull: '/dev/null' });
defineLazily(os, { constants: () => require('../os/constants.js') }, true);

module.exports = os;
