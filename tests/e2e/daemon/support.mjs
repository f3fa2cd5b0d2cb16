// A daemon and local servers for the tests, with ways to wait for what they do.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { binary, execute, folderWith, phased } from '../support.mjs';

// Only something that is stuck meets this.
const PATIENCE_MS = 60_000;

/** For describe(): these tests mostly wait, so they run side by side. */
export const together = { concurrency: 6 };

/** A cron expression that does not come due during a test. */
export const never = '0 0 29 2 *';

/** Resolves with the first truthy result of `look`, for things that announce nothing. */
export async function eventually(look, explain = () => '') {
  for (const start = Date.now(); ; await sleep(20)) {
    const found = await look();
    if (found) return found;
    assert.ok(Date.now() - start < PATIENCE_MS, `gave up waiting for ${look}\n${explain()}`);
  }
}

/** The same, looking again at each 'change' of `emitter`. */
async function whenever(emitter, look, explain) {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  for (let found; ;) {
    if ((found = look())) return found;
    await once(emitter, 'change', { signal }).catch(() => assert.fail(`gave up waiting for ${look}\n${explain()}`));
  }
}

function statOf(pid) {
  try {
    const [state, parent] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');
    return { pid: Number(pid), state, parent: Number(parent) };
  } catch {
    return undefined;
  }
}

export const isAlive = (pid) => (statOf(pid)?.state ?? 'Z') !== 'Z';
export const childrenOf = (parent) =>
  readdirSync('/proc').filter((name) => /^\d+$/.test(name) && statOf(name)?.parent === parent);
export const statusField = (pid, name) =>
  parseInt(new RegExp(`^${name}:\\s*(\\d+)`, 'm').exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]);

/** A folder with a config, for daemons to be started in one after another. */
export class Service extends EventEmitter {
  log = '';

  /** `config` is YAML, or an object. */
  constructor(test, config, { files, env } = {}) {
    super().setMaxListeners(0);
    test.after(() => this.kill());
    this.folder = folderWith(test, files);
    this.config = this.path('jobs.yaml');
    this.env = { XDG_STATE_HOME: this.path('home'), ...env };
    this.configure(config);
  }

  path = (name) => path.join(this.folder, name);
  write = (name, text = '') => writeFileSync(this.path(name), text);
  configure = (config) =>
    this.write('jobs.yaml', typeof config === 'string' ? config : JSON.stringify(config, null, 2));

  read(name) {
    try {
      return readFileSync(this.path(name), 'utf8');
    } catch {
      return '';
    }
  }

  linesOf = (name) => this.read(name).split('\n').slice(0, -1);

  /** Resolves once it answers `ctl`. `before` is a program, with arguments, to run it under. */
  async start({ before = [], env, config = this.config, reads = true } = {}) {
    const [program, ...args] = [...before, binary, 'serve', config];
    this.config = config;
    this.log = '';
    this.child = spawn(program, args, {
      env: { ...process.env, ...this.env, ...env },
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    this.ended = once(this.child, 'exit');
    if (reads) this.readLog();
    const status = await eventually(async () => {
      const { stdout } = await this.ctl('status', '--json');
      assert.ok(stdout || this.child.exitCode === null, `the daemon ended\n${this.log}`);
      return stdout && JSON.parse(stdout);
    });
    this.pid = this.child.pid;
    this.url = `http://${status.listen}`;
    return this;
  }

  readLog() {
    this.child.stderr.setEncoding('utf8').on('data', (text) => {
      this.log += text;
      this.emit('change');
    });
  }

  /** Resolves with its exit status. */
  async stop(signal = 'SIGTERM') {
    this.child.kill(signal);
    return (await this.ended)[0];
  }

  async kill() {
    if (this.child) await this.stop('SIGKILL');
    this.child?.stderr.destroy();
  }

  command = (name, args = [], env = {}) => phased([name, this.config, ...args], { env: { ...this.env, ...env } });
  ctl = (...args) => phased(['ctl', this.config, ...args], { env: { XDG_STATE_HOME: this.env.XDG_STATE_HOME } });
  status = async () => JSON.parse((await this.ctl('status', '--json')).stdout);

  /** What the sqlite3 program prints for this, on the database of `state: state`. */
  async sql(text, file = 'state/state.db') {
    const { status, stdout, stderr } = await execute('sqlite3', ['-cmd', '.timeout 10000', this.path(file), text]);
    assert.equal(status, 0, stderr);
    return stdout.trim();
  }

  /** Resolves with a job's status once `wanted` is true of it. */
  job = (name, wanted = () => true) =>
    eventually(
      async () => {
        const job = (await this.status()).jobs[name];
        return wanted(job) && job;
      },
      () => `${wanted}\n${this.log}`,
    );

  matches = (pattern) => [...this.log.matchAll(new RegExp(pattern, 'gm'))];

  /** Resolves with the log's matches once there are `count`. */
  logged = (pattern, count = 1) =>
    whenever(
      this,
      () => this.matches(pattern).length >= count && this.matches(pattern),
      () => `${pattern}\n${this.log.slice(-4000)}`,
    );

  /** Resolves with a file's lines once there are `count`. */
  written = (name, count = 1) =>
    eventually(
      () => this.linesOf(name).length >= count && this.linesOf(name),
      () => `${name}\n${this.log}`,
    );

  post = (job, token, body, headers) =>
    request(`${this.url}/hooks/${job}`, {
      method: 'POST',
      body,
      headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
    });
}

export const serve = (test, config, options) => new Service(test, config, options).start(options);

async function preload(service, name, env) {
  const source = fileURLToPath(new URL(`${name}.c`, import.meta.url));
  const library = service.path(`${name}.so`);
  const built = await execute('cc', ['-D_GNU_SOURCE', '-shared', '-fPIC', '-o', library, source]);
  assert.equal(built.status, 0, built.stderr);
  Object.assign(service.env, { LD_PRELOAD: library, ASAN_OPTIONS: 'verify_asan_link_order=0', ...env });
  return service;
}

/** The files `full` and `stuck` in the service's folder then make its disk so. */
export const withFaultyDisk = (service) => preload(service, 'faulty_disk', { DISK_FAULTS: service.folder });

/** A daemon that starts at `time`, and whose clocks `jump(wall, boot, monotonic)` moves on from there. */
export const serveAt = (t, time, config, options) => startAt(new Service(t, config, options), time, options);

export async function startAt(service, time, options) {
  await preload(service, 'shifted_clock', { CLOCK_SHIFTS: service.path('shifts') });
  const shifts = new BigInt64Array([BigInt(Date.parse(time) - Date.now()), 0n, 0n]);
  service.write('shifts', shifts);
  service.jump = (...steps) => {
    steps.forEach((step, i) => (shifts[i] += BigInt(step)));
    writeFileSync(service.path('shifts'), shifts, { flag: 'r+' });
  };
  return service.start(options);
}

/** A shell command that waits until the test makes this file. */
export const awaiting = (name) => `until [ -e ${name} ]; do sleep 0.02; done`;

async function textOf(stream) {
  let text = '';
  for await (const chunk of stream.setEncoding('utf8')) text += chunk;
  return text;
}

export async function request(url, { body, ...options } = {}) {
  const [reply] = await once(http.request(url, { agent: false, ...options }).end(body), 'response');
  return { status: reply.statusCode, headers: reply.headers, text: await textOf(reply) };
}

/** A local server that records its requests. `answer(request, response)` may be replaced. */
export async function site(test, answer = (_, response) => response.end('ok'), tls) {
  const self = Object.assign(new EventEmitter(), { answer, requests: [] });
  const server = (tls ? https : http).createServer({ ...tls }, async (incoming, response) => {
    const { method, url, headers } = incoming;
    const seen = { method, url, headers, at: performance.now(), body: await textOf(incoming).catch(() => '') };
    self.requests.push(seen);
    self.answer(seen, response);
    self.emit('change');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  test.after(() => server.close().closeAllConnections());
  self.url = `${tls ? 'https' : 'http'}://127.0.0.1:${server.address().port}`;
  self.received = (count) =>
    whenever(
      self,
      () => self.requests.length >= count && self.requests,
      () => JSON.stringify(self.requests),
    );
  return self;
}

/** A port that was free a moment ago. */
export async function freePort() {
  const server = http.createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}
