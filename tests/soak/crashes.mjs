// A second daemon, which runs Redis and nginx and takes webhooks. Every ten seconds it is killed, stopped or
// reloaded, at times on a full disk.
import { readdirSync, readlinkSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually, freePort, request, Service } from '../e2e/daemon/support.mjs';
import { execute } from '../e2e/support.mjs';
import { fillDisk, mountDisk } from './disk.mjs';
import { TOKEN } from './jobs.mjs';

const ROUND_MS = 10_000;

const nginxConfig = (port) => `
  daemon off; user root; worker_processes 2; pid nginx.pid; error_log stderr; events {}
  http {
    access_log off;
    ${['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path temp;`).join(' ')}
    server { listen 127.0.0.1:${port}; return 200 well; }
  }`;

/** Redis saves only when it is told to, or gets SIGTERM. */
const configFor = (redisPort, version) => ({
  listen: '127.0.0.1:0',
  state: 'disk/state',
  grace: 'none',
  jobs: {
    redis: { env: { VERSION: version }, command: `redis-server --bind 127.0.0.1 --port ${redisPort} --save 86400 1` },
    nginx: { env: { VERSION: version }, command: 'nginx -e stderr -p "$PWD" -c nginx.conf' },
    hook: {
      webhook: { token: TOKEN },
      command: `id=$(grep -o '"body":"[0-9]*') && sleep 0.05 && echo "\${id##*\\"}" >>hook`,
    },
    weekly: { every: '7d', command: 'echo >>weekly' },
    endless: { every: '7d', missed: 'run', timeout: 'none', command: 'echo >>endless; timeout 1d sleep 1d' },
  },
});

function folderOf(pid) {
  try {
    return readlinkSync(`/proc/${pid}/cwd`);
  } catch {
    return undefined;
  }
}

export class Crashes {
  tally = { kills: 0, stops: 0, reloads: 0, fullDisks: 0, starts: 0 };
  /** The status of each webhook, by its number; 0 if there was no answer. */
  answers = [];
  /** Webhooks whose runs may have been unfinished when a daemon ended. */
  mayRepeat = [];
  redisWrites = 0;
  redisLosses = 0;

  constructor(scope) {
    this.scope = scope;
    this.service = new Service(scope, '');
  }

  redis = async (...words) => (await execute('redis-cli', ['-p', String(this.redisPort), ...words])).stdout.trim();

  /** Jobs run in the config's folder, and nothing else does. */
  processes = () => readdirSync('/proc').filter((pid) => /^\d+$/.test(pid) && folderOf(pid) === this.service.folder);

  async awaitServers() {
    const page = () => request(`http://127.0.0.1:${this.nginxPort}`).catch(() => ({}));
    await eventually(async () => (await this.redis('ping')) === 'PONG' && (await page()).text === 'well');
    if (Number(await this.redis('get', 'writes')) !== this.redisWrites) this.redisLosses++;
    this.redisWrites = Number(await this.redis('incr', 'writes'));
  }

  async start() {
    await this.service.start();
    await this.service.written('endless', ++this.tally.starts);
    await this.awaitServers();
  }

  async post(padding = 0) {
    const number = this.answers.push(0) - 1;
    const reply = await this.service.post('hook', TOKEN, `${number} ${'x'.repeat(padding)}`).catch(() => ({}));
    this.answers[number] = reply.status ?? 0;
  }

  async end(signal) {
    if (signal === 'SIGKILL') await this.redis('save');
    const burst = Array.from({ length: 20 }, () => this.post());
    await Promise.race(burst);
    await sleep(Math.random() * 500);
    await this.service.stop(signal);
    await Promise.all(burst);
    await eventually(
      () => !this.processes().length,
      () => `left running: ${this.processes()}`,
    );
    this.mayRepeat.push(this.service.linesOf('hook').at(-1));
    this.tally[signal === 'SIGKILL' ? 'kills' : 'stops']++;
  }

  async restart(signal) {
    await this.end(signal);
    await this.start();
  }

  async restartOnAFullDisk() {
    fillDisk(this.service);
    for (let i = 0; i < 10; i++) await this.post(200_000);
    await this.restart('SIGKILL');
    rmSync(this.service.path('disk/filler'));
    this.tally.fullDisks++;
  }

  async reload() {
    this.service.configure(configFor(this.redisPort, ++this.tally.reloads));
    const ended = this.service.matches(/(redis|nginx): ended/).length + 2;
    await this.service.ctl('reload');
    await this.service.logged(/(redis|nginx): ended/, ended);
    await this.awaitServers();
  }

  async run(seconds) {
    [this.redisPort, this.nginxPort] = [await freePort(), await freePort()];
    this.service.configure(configFor(this.redisPort, 0));
    this.service.write('nginx.conf', nginxConfig(this.nginxPort));
    mountDisk(this.scope, this.service);
    await this.start();
    const troubles = [
      () => this.restartOnAFullDisk(),
      () => this.restart('SIGTERM'),
      () => this.reload(),
      () => this.restart('SIGKILL'),
    ];
    const start = performance.now();
    for (let round = 1; round * ROUND_MS <= seconds * 1000; round++) {
      for (; performance.now() < start + round * ROUND_MS; await sleep(250)) await this.post();
      await troubles[(round - 1) % troubles.length]();
    }
    await this.service.job('hook', (job) => job.state === 'idle');
    await this.service.stop();
  }

  report(check) {
    const { service, answers, tally } = this;
    console.log(`the second daemon: ${JSON.stringify(tally)}`);
    const ran = service.linesOf('hook');
    const timesIn = (list) => list.reduce((counts, id) => (counts[id]++, counts), Array(answers.length).fill(0));
    const [runs, spare] = [timesIn(ran), timesIn(this.mayRepeat)];
    const count = (holds) => answers.filter(holds).length;
    const lost = count((status, id) => status === 202 && !runs[id]);
    const repeated = count((_, id) => runs[id] > 1 + spare[id]);
    check(
      !lost && !repeated,
      `hook: ${count((status) => status === 202)} accepted, ${lost} lost, ${repeated} finished ones repeated, ` +
        `and ${ran.length - new Set(ran).size} interrupted ones`,
    );
    const refused = count((status) => status === 503);
    const stray = count((status, id) => status === 503 && runs[id]);
    check(refused > 0 && !stray, `hook: ${refused} got 503, and ${stray} of those ran`);
    const [weekly, endless] = ['weekly', 'endless'].map((name) => service.linesOf(name).length);
    check(weekly === 1, `weekly: ${weekly} run in ${tally.starts} starts`);
    check(endless === tally.starts, `endless: ${endless} runs, one for each start`);
    check(!this.redisLosses, `redis: ${this.redisWrites} writes, ${this.redisLosses} lost`);
    check(!this.processes().length, 'no process outlived a daemon');
  }
}
