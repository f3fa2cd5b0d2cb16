// The service beside Node with croner, on the same jobs, and beside Prometheus's blackbox exporter on the same checks.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { launchChromium } from '../../tests/chromium.mjs';
import { answers, freePort, runNginx } from '../nginx.mjs';

const MB = 1024;
const PERIOD = 10_000;

const jobsOf = (count, make) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`j${i}`, make(i)]));
const quantile = (numbers, share) => numbers.sort((a, b) => a - b)[Math.floor(share * (numbers.length - 1))];
const field = (file, name) => Number(new RegExp(`^${name}:\\s*(\\d+)`, 'm').exec(readFileSync(file, 'utf8'))[1]);

/** Over all its threads: how often it has woken, and its CPU time. */
function usageOf(pid) {
  const usage = { wakeUps: 0, ms: 0 };
  for (const task of readdirSync(`/proc/${pid}/task`)) {
    usage.wakeUps += field(`/proc/${pid}/task/${task}/status`, 'voluntary_ctxt_switches');
    usage.ms += parseInt(readFileSync(`/proc/${pid}/task/${task}/schedstat`, 'utf8')) / 1e6;
  }
  return usage;
}

/** Starts a service with this config, promises what `watch` makes of it, and stops it. */
async function serving(bench, who, config, watch) {
  const folder = bench.folder({
    'jobs.json': JSON.stringify(who === 'phased' ? { ...config, state: 'state' } : config),
  });
  const file = path.join(folder, 'jobs.json');
  const child =
    who === 'phased'
      ? spawn(bench.binary, ['serve', file])
      : spawn(path.join(bench.peer('node26'), 'bin/node'), [
          bench.file('scripts/croner.cjs'),
          bench.peer('croner'),
          file,
        ]);
  const ended = once(child, 'exit');
  const service = { pid: child.pid, file, log: '', kb: (name) => field(`/proc/${child.pid}/status`, name) };
  const ready = new Promise((resolve) => {
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => resolve((service.log += text)));
  });
  try {
    await Promise.race([ready, ended]);
    return await watch(service);
  } finally {
    child.kill('SIGKILL');
    await ended;
  }
}

async function idle(bench, name, config, kb) {
  const watch = async (service) => {
    await sleep(2000);
    const before = usageOf(service.pid);
    await sleep(bench.quick ? 3000 : 10_000);
    const after = usageOf(service.pid);
    return { ms: after.ms - before.ms, kb: service.kb('VmRSS'), note: `${after.wakeUps - before.wakeUps} wake-ups` };
  };
  const contenders = {
    phased: () => serving(bench, 'phased', config, watch),
    node: () => serving(bench, 'node', config, watch),
  };
  await bench.watch({ name, target: { most: { kb } }, contenders });
}

async function scriptLateness(bench) {
  const jobs = { a: { cron: '* * * * * *', script: 'const now = Date.now(); console.log("late", now % 1000)' } };
  const watch = async (service) => {
    await sleep(bench.quick ? 6000 : 21_000);
    // Date.now() rounds down, by half a millisecond on average.
    const late = [...service.log.matchAll(/late (\d+)/g)].map((match) => Number(match[1]) + 0.5);
    return {
      ms: quantile(late, 0.5),
      kb: service.kb('VmHWM'),
      note: `worst ${quantile(late, 1)} ms of ${late.length}`,
    };
  };
  await bench.watch({
    name: "a script's first line, median time after it was due",
    target: { most: { ms: 5 } },
    contenders: {
      phased: () => serving(bench, 'phased', { jobs }, watch),
      'node, a child': () => serving(bench, 'node', { jobs, apart: true }, watch),
      'node, in place': () => serving(bench, 'node', { jobs }, watch),
    },
  });
}

/** Promises what `watch` makes of a service while a browser shows its dashboard. */
async function withDashboard(bench, service, watch) {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.goto(execFileSync(bench.binary, ['ctl', service.file, 'open'], { encoding: 'utf8' }).trim());
    await page.waitForSelector('li.job');
    return await watch(service);
  } finally {
    await browser.close();
  }
}

/** Lateness is measured where the requests arrive. croner's times are whole seconds, so its jobs share ten of them. */
async function manyChecks(bench, url, folder, count) {
  const periods = bench.quick ? 1 : 3;
  const contender = (who, timing, dueTimes) => () => {
    const jobs = jobsOf(count, (i) => ({ ...timing(i), http: `${url}/${who}${count}/${i}` }));
    const watch = async (service) => {
      await sleep(PERIOD);
      const [from, before] = [Date.now(), usageOf(service.pid)];
      await sleep(periods * PERIOD);
      const [to, cpu, kb] = [Date.now(), usageOf(service.pid).ms - before.ms, service.kb('VmHWM')];
      const due = dueTimes(service);
      await sleep(1100);
      const arrivals = readFileSync(path.join(folder, 'access.log'), 'utf8').matchAll(
        new RegExp(`^(\\S+) /${who}${count}/(\\d+)$`, 'gm'),
      );
      // Both times are rounded, so one that is on time may seem a little early.
      const late = [...arrivals]
        .map(([, seconds, job]) => [Math.round(seconds * 1000), due[job]])
        .filter(([time]) => time >= from && time < to)
        .map(([time, beat]) => Math.max(0, ((((time - beat + 2) % PERIOD) + PERIOD) % PERIOD) - 2));
      const note = `median ${quantile(late, 0.5)} ms, ${late.length} of ${Math.round((count * (to - from)) / PERIOD)} requests, ${((100 * cpu) / (to - from)).toFixed(0)}% CPU`;
      return { ms: quantile(late, 0.99) || 0.5, kb, note };
    };
    return who === 'phased'
      ? serving(bench, who, { listen: '127.0.0.1:0', jobs }, (service) => withDashboard(bench, service, watch))
      : serving(bench, who, { jobs }, watch);
  };
  const nextRuns = ({ file }) => {
    const status = execFileSync(bench.binary, ['ctl', file, 'status', '--json'], { maxBuffer: Infinity });
    return Object.values(JSON.parse(status).jobs).map((job) => Date.parse(job.next));
  };
  await bench.watch({
    name: `${count.toLocaleString('en')} http jobs every 10 s, p99 lateness`,
    target: { most: { ms: 10, kb: 64 * MB } },
    contenders: {
      phased: contender('phased', () => ({ every: '10s' }), nextRuns),
      node: contender(
        'node',
        (i) => ({ cron: `${i % 10}-59/10 * * * * *` }),
        () => Array.from({ length: count }, (_, i) => (i % 10) * 1000),
      ),
    },
  });
}

/** Starts the exporter, and promises what `watch` makes of it while it probes `count` URLs in each period. */
async function probing(bench, urlOf, count, watch) {
  const port = await freePort();
  const folder = bench.folder({ 'config.yml': 'modules: {http: {prober: http, http: {preferred_ip_protocol: ip4}}}' });
  const child = spawn(
    path.join(bench.peer('blackbox'), 'usr/bin/prometheus-blackbox-exporter'),
    ['--config.file=config.yml', `--web.listen-address=127.0.0.1:${port}`, '--log.level=error'],
    { cwd: folder, stdio: 'inherit' },
  );
  const ended = once(child, 'exit');
  const agent = new http.Agent({ keepAlive: true, maxSockets: 512 });
  let pace, failure;
  try {
    while (!(await answers(port))) {
      if (child.exitCode !== null) throw new Error('the exporter did not start');
      await sleep(10);
    }
    const start = performance.now();
    let sent = 0;
    pace = setInterval(() => {
      for (; sent < ((performance.now() - start) * count) / PERIOD; sent++)
        http
          .get(`http://127.0.0.1:${port}/probe?module=http&target=${urlOf(sent % count)}`, { agent })
          .on('response', (reply) => reply.resume())
          .on('error', (error) => (failure ??= error));
    }, 1);
    const result = await watch({ pid: child.pid, kb: (name) => field(`/proc/${child.pid}/status`, name) });
    if (failure) throw failure;
    return result;
  } finally {
    clearInterval(pace);
    agent.destroy();
    child.kill('SIGKILL');
    await ended;
  }
}

/** Both connect afresh for each check. The exporter's figure leaves out the Prometheus that would ask it. */
async function checkCost(bench, url, folder) {
  const count = 10_000;
  const urlOf = (who) => (i) => `${url}/cost/${who}/${i}`;
  const watch = (who) => async (service) => {
    await sleep(3000);
    const [from, before] = [Date.now(), usageOf(service.pid).ms];
    await sleep((bench.quick ? 1 : 3) * PERIOD);
    const [to, cpu, kb] = [Date.now(), usageOf(service.pid).ms - before, service.kb('VmHWM')];
    await sleep(1100);
    const log = readFileSync(path.join(folder, 'access.log'), 'utf8');
    const made = [...log.matchAll(new RegExp(`^(\\S+) /cost/${who}/`, 'gm'))].filter(
      ([, seconds]) => seconds * 1000 >= from && seconds * 1000 < to,
    ).length;
    return { ms: cpu / made, kb, note: `${made} of ${Math.round((count * (to - from)) / PERIOD)} requests` };
  };
  const jobs = jobsOf(count, (i) => ({ every: '10s', http: urlOf('phased')(i) }));
  await bench.watch({
    name: '10,000 http checks every 10 s, CPU time for a check',
    target: { speed: 2, most: { kb: 64 * MB } },
    contenders: {
      phased: () => serving(bench, 'phased', { listen: '127.0.0.1:0', jobs }, watch('phased')),
      blackbox: () => probing(bench, urlOf('blackbox'), count, watch('blackbox')),
    },
  });
}

async function checking(bench) {
  const contenders = (count) => {
    const jobs = jobsOf(count, (i) => ({ cron: `${i % 60} ${i % 24} * * mon-fri`, script: `console.log(${i})` }));
    return {
      phased: [
        bench.binary,
        'check',
        path.join(bench.folder({ 'jobs.json': JSON.stringify({ jobs }, null, 2) }), 'jobs.json'),
      ],
    };
  };
  await bench.compare({ name: 'check a config of script jobs', size: 1000, equal: false, contenders });
}

export default async function (bench) {
  const [folder, port] = [bench.folder({}), await freePort()];
  const log = "log_format times '$msec $uri'; access_log access.log times buffer=64k flush=1s;";
  await runNginx(bench, folder, port, `${log} server { listen 127.0.0.1:${port} backlog=4096; return 200 ok; }`);
  const url = `http://127.0.0.1:${port}`;

  await idle(
    bench,
    'idle with 10 script jobs, CPU time',
    { jobs: jobsOf(10, () => ({ every: '1h', script: '0' })) },
    8 * MB,
  );
  const checks = { listen: '127.0.0.1:0', jobs: jobsOf(10, () => ({ every: '1h', http: url })) };
  await idle(bench, 'idle with 10 http jobs and the listener, CPU time', checks, 18 * MB);
  await scriptLateness(bench);
  for (const count of bench.quick ? [10_000] : [1000, 10_000]) await manyChecks(bench, url, folder, count);
  await checkCost(bench, url, folder);
  await checking(bench);
}
