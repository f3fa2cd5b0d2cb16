// ./dev soak [MINUTES]
//
// Serves jobs.mjs through rounds of 30 seconds, each with every kind of trouble, and then does the accounts.
// Beside it, crashes.mjs kills another daemon again and again.
// ./dev runs it in a mount namespace of its own, so the tmpfs that it fills is private.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { childrenOf, eventually, isAlive, request, Service, statusField } from '../e2e/daemon/support.mjs';
import { Crashes } from './crashes.mjs';
import { fillDisk, mountDisk } from './disk.mjs';
import { BEAT_MS, configFor, CRON_MS, TOKEN } from './jobs.mjs';
import { startServers } from './servers.mjs';

const ROUND_SECONDS = 30;
const MAX_MINUTES = 600;
const MAX_GROWTH_KB = 256;
const MAX_GROWTH_DESCRIPTORS = 2;

const minutes = Number(process.argv[2] ?? 30);
if (!(minutes > 0 && minutes <= MAX_MINUTES)) {
  console.error(`usage: ./dev soak [MINUTES], up to ${MAX_MINUTES}`);
  process.exit(2);
}
const rounds = Math.ceil((minutes * 60) / ROUND_SECONDS);

const cleanups = [];
const scope = { after: (cleanup) => cleanups.push(cleanup), first: (cleanup) => cleanups.unshift(cleanup) };
const tally = { reloads: 0, refusedReloads: 0, kills: 0, fullDisks: 0, shortages: 0, turnedAway: 0 };
const accepted = [];
const samples = [];

const servers = await startServers(scope);
const service = new Service(scope, configFor(servers, 0), { env: servers.env });
const descriptors = () => readdirSync(`/proc/${service.pid}/fd`).length;
const fewestDescriptors = (some) => Math.min(...some.map((sample) => sample.descriptors));
const limitDescriptors = (most) => execFileSync('prlimit', [`--pid=${service.pid}`, `--nofile=${most}:`]);

// ---- Trouble ----

async function reload(round) {
  service.configure(configFor(servers, round + 1));
  assert.equal((await service.ctl('reload')).status, 0);
  tally.reloads++;
}

async function reloadAMistake(round) {
  service.configure({ ...configFor(servers, round), grace: 'soon' });
  assert.equal((await service.ctl('reload')).status, 2);
  service.configure(configFor(servers, round));
  tally.refusedReloads++;
}

function killTheVictim() {
  const pid = service.linesOf('victims').at(-1);
  if (!childrenOf(service.pid).some((keeper) => childrenOf(Number(keeper)).includes(pid))) return;
  process.kill(Number(pid), 'SIGKILL');
  tally.kills++;
}

async function fillTheDisk() {
  fillDisk(service);
  // The database has some room of its own, but not this much.
  assert.equal((await service.post('hook', TOKEN, 'x'.repeat(1 << 20))).status, 503);
  tally.fullDisks++;
}

function emptyTheDisk() {
  rmSync(service.path('disk/filler'));
  truncateSync(service.path('disk/log'));
}

// Each round leaves a different number to spare, so that a different call is the one to fail.
function exhaustDescriptors(round) {
  limitDescriptors(fewestDescriptors(samples.slice(-ROUND_SECONDS)) - 2 + (round % 10));
  tally.shortages++;
}

const DESCRIPTORS = 256;

/** What happens at each second of a round. */
const troubles = {
  1: killTheVictim,
  2: () => (servers.flakyIsUp = false),
  3: reloadAMistake,
  5: fillTheDisk,
  7: reload,
  9: () => (servers.flakyIsUp = true),
  11: emptyTheDisk,
  15: exhaustDescriptors,
  17: killTheVictim,
  19: () => limitDescriptors(DESCRIPTORS),
};

async function post(id) {
  const { status } = await service.post('hook', TOKEN, id).catch(() => ({}));
  if (status === 202) accepted.push(id);
  else tally.turnedAway++;
}

async function soak() {
  const start = performance.now();
  for (let second = 0; second < rounds * ROUND_SECONDS; second++) {
    await sleep(Math.max(0, start + second * 1000 - performance.now()));
    assert.ok(isAlive(service.pid), `the daemon ended\n${service.log}${service.read('disk/log').slice(-2000)}`);
    samples.push({ memory: statusField(service.pid, 'RssAnon'), descriptors: descriptors() });
    post(`${second}`);
    await troubles[second % ROUND_SECONDS]?.(Math.floor(second / ROUND_SECONDS));
  }
  await eventually(() => accepted.length + tally.turnedAway === samples.length);
  for (const name of ['hook', 'alert']) await service.job(name, (job) => !job.running && !job.queued);
}

// ---- The accounts ----

function check(holds, text) {
  console.log(`${holds ? 'ok    ' : 'FAILED'} ${text}`);
  if (!holds) process.exitCode = 1;
}

function checkFlatness() {
  const quarter = Math.floor(samples.length / 4);
  const quarters = [0, 1, 2, 3].map((index) => samples.slice(index * quarter, (index + 1) * quarter));
  const memory = quarters.map((some) => some.map((sample) => sample.memory).sort((a, b) => a - b)[quarter >> 1]);
  const open = quarters.map(fewestDescriptors);
  // The first quarter is for warming up, and a quarter of less than a round cannot be compared with another.
  const brief = rounds < 4;
  check(brief || memory[3] - memory[1] <= MAX_GROWTH_KB, `median private memory by quarter: ${memory.join(', ')} kB`);
  check(brief || open[3] - open[1] <= MAX_GROWTH_DESCRIPTORS, `fewest descriptors by quarter: ${open.join(', ')}`);
  if (brief) console.log('       (under two minutes, those two are shown and not judged)');
}

/** The daemon started between two times and gave its status between two more, which bounds what was due. */
function checkSchedule(name, { runs, skips, running, queued }, periodMs, [shortest, longest]) {
  const [least, most] = [Math.floor(shortest / periodMs) - 1, Math.ceil(longest / periodMs) + 1];
  const seen = runs + skips + running + queued;
  check(least <= seen && seen <= most, `${name}: ${runs} runs and ${skips} skips, of ${least} to ${most} due`);
}

function checkWebhooks({ failures }) {
  const ids = service.linesOf('hook').map((line) => JSON.parse(line).body);
  const doubled = ids.length - new Set(ids).size;
  const lost = accepted.filter((id) => !ids.includes(id)).length;
  check(
    accepted.length > 0 && !doubled && !lost,
    `hook: ${accepted.length} webhooks accepted, ${lost} lost, ${doubled} doubled, with ${failures} retries`,
  );
}

function checkRuns(jobs, beats) {
  const { beat, alert } = jobs;
  check(beat.runs - beat.failures <= beats[1] && beats[0] <= beat.runs + 1, `beat: the server saw ${beats[1]}`);
  checkWebhooks(jobs.hook);
  const alerts = service.linesOf('alerts');
  check(
    alerts.length >= 2 * rounds && alerts.every((type, index) => type === (index % 2 ? 'recovery' : 'failure')),
    `alert: ${alerts.length} sent, failure and recovery in turn, with ${alert.failures} retries`,
  );
  const starts = service.linesOf('victims').length;
  check(starts - tally.kills === Number(jobs.victim.running), `victim: ${tally.kills} kills, ${starts} starts`);
  for (const name of [...Object.keys(servers.bad), 'overdue', 'fetcher']) {
    const { runs, failures, last_result: result } = jobs[name];
    check(runs > 0 && failures === runs, `${name}: ${failures} of ${runs} runs failed: ${result}`);
  }
}

async function checkTheEnd({ counter }) {
  const children = childrenOf(service.pid);
  check((await service.stop()) === 0 && !children.some(isAlive), 'it stops with 0, and leaves no child');
  const { count } = JSON.parse(await service.sql('SELECT state FROM states', 'disk/state/state.db'));
  const successes = counter.runs - counter.failures;
  check(
    count === successes || count === successes + 1,
    `counter: job.state has ${count}, after ${successes} successes`,
  );
}

async function report(launched, ready) {
  const { text } = await request(`${service.url}/metrics`);
  const metric = (name) => Number(new RegExp(`^phased_${name}_total (\\d+)`, 'm').exec(text)[1]);
  const [asked, beatsBefore] = [performance.now(), servers.beats];
  const { jobs } = await service.status();
  const span = [asked - ready, performance.now() - launched];
  const ticks = readFileSync(`/proc/${service.pid}/stat`, 'utf8').split(') ').at(-1).split(' ').slice(11, 13);

  const runs = Object.values(jobs).reduce((sum, job) => sum + job.runs, 0);
  console.log(`${rounds / 2} minutes, ${runs} runs: ${JSON.stringify(tally)}`);
  console.log(
    `the daemon: ${(Number(ticks[0]) + Number(ticks[1])) / 100} s of CPU, at most ${statusField(service.pid, 'VmHWM')} kB resident`,
  );
  const [unsaved, dropped] = [metric('state_save_errors'), metric('log_dropped_lines')];
  check(unsaved > 0, `the trouble was felt: ${unsaved} failed saves, ${dropped} dropped log lines`);
  checkFlatness();
  checkSchedule('beat', jobs.beat, BEAT_MS, span);
  checkSchedule('counter', jobs.counter, CRON_MS, span);
  checkRuns(jobs, [beatsBefore, servers.beats]);
  await checkTheEnd(jobs);
}

try {
  mountDisk(scope, service);
  const launched = performance.now();
  await service.start({ before: ['prlimit', `--nofile=${DESCRIPTORS}`] });
  const ready = performance.now();
  const crashes = new Crashes(scope);
  await Promise.all([soak(), crashes.run(rounds * ROUND_SECONDS)]);
  await report(launched, ready);
  crashes.report(check);
} finally {
  for (const cleanup of cleanups) await cleanup();
}
