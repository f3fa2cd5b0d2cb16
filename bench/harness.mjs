// What a suite is given: peers, scratch folders, and the measuring of one workload. run.mjs shows its use.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { folderWith, root } from '../tests/e2e/support.mjs';

const PATIENCE_MS = 300_000;
// A contender runs until it has the most runs, or has used its time and has the fewest.
const EFFORT = { full: { fewest: 3, most: 21, ms: 600 }, quick: { fewest: 1, most: 5, ms: 150 } };
const LONG_MS = 5000; // one that has taken this long needs no more runs

const RUNTIMES = {
  node: { peer: 'node26', argv: ['bin/node'] },
  bun: { peer: 'bun', argv: ['bin/bun'], env: { DO_NOT_TRACK: '1' } },
  deno: {
    peer: 'deno',
    argv: ['bin/deno', 'run', '-A', '--no-config', '--node-modules-dir=manual'],
    env: { DENO_NO_UPDATE_CHECK: '1' },
  },
};

const output = (program, args) => execFileSync(program, args, { stdio: ['ignore', 'pipe', 'inherit'] }).toString();
const dev = (...args) => output(path.join(root, 'dev'), args).trim();
const median = (numbers) => numbers.sort((a, b) => a - b)[numbers.length >> 1];
const peers = new Map();

function summarise(runs) {
  const times = runs.map((run) => run.ms);
  const ms = median(times);
  const kb = median(runs.map((run) => run.kb));
  return { ms, spread: (times.at(-1) - times[0]) / 2 / ms, kb, runs: runs.length };
}

export class Bench {
  #options;
  #cleanups = [];

  constructor(options) {
    this.#options = options;
    this.quick = Boolean(options.quick);
    this.build = path.resolve(options.build);
    this.binary = path.join(this.build, 'phased');
    this.make('bench/measure');
  }

  /** The path of a file below bench/. */
  file = (name) => path.join(root, 'bench', name);

  /** Runs `cleanup` when the suite ends, however it ends. */
  after = (cleanup) => void this.#cleanups.push(cleanup);

  /** A scratch folder with these files. */
  folder = (files) => folderWith(this, files);

  /** Installs programs that are missing, each given as PROGRAM[:PACKAGE]. */
  need = (...programs) => void dev('need', ...programs);

  /** Where a peer of `./dev peer` is installed. */
  peer(name) {
    if (!peers.has(name)) peers.set(name, dev('peer', name));
    return peers.get(name);
  }

  /** Builds one of the Makefile's EXTRA_PROGRAMS and returns its path. */
  make(target, ...variables) {
    output('make', ['-s', '--no-print-directory', '-C', this.build, target, ...variables]);
    return path.join(this.build, target);
  }

  /** Contenders that run one script under phased and under each of `names`. */
  runtimes(file, args = [], names = Object.keys(RUNTIMES)) {
    const contenders = { phased: [this.binary, 'run', file, '--', ...args] };
    for (const name of names) {
      const { peer, argv, env } = RUNTIMES[name];
      contenders[name] = { argv: [path.join(this.peer(peer), argv[0]), ...argv.slice(1), file, ...args], env };
    }
    return contenders;
  }

  /** Whether the command line asked for this workload. */
  wants = (name) => name.includes(this.#options.words);

  /** Runs a contender once, and returns {ms, kb, output}. */
  async measure(contender) {
    if (typeof contender === 'function') return contender();
    const { argv, cwd, env, input } = Array.isArray(contender) ? { argv: contender } : contender;
    const child = spawn(path.join(this.build, 'bench/measure'), argv.map(String), {
      cwd,
      env: { ...process.env, NO_COLOR: '1', ...env },
      stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
      timeout: PATIENCE_MS,
    });
    child.stdin.on('error', () => {}).end(input);
    const [[status, signal], stdout, stderr, usage] = await Promise.all([
      once(child, 'close'),
      ...child.stdio.slice(1).map(text),
    ]);
    if (status !== 0) throw new Error(`${argv.join(' ')} ended with ${signal ?? status}\n${stderr}`);
    const [wall, cpu, kb] = usage.split(' ').map(Number);
    const own = /^elapsed_ms=(\S+)$/m.exec(stderr)?.[1];
    return { ms: own ? Number(own) : (this.#options.cpu ? cpu : wall) / 1e6, kb, output: stdout };
  }

  /** Contenders take turns, so that a change in the machine's load falls on all of them. */
  async #race(contenders, equal) {
    const { fewest, most, ms } = EFFORT[this.quick ? 'quick' : 'full'];
    const entries = Object.entries(contenders).map(([name, contender]) => ({ name, contender, runs: [], spent: 0 }));
    for (let round = 0; round < most; round++) {
      for (const entry of entries.filter(({ spent }) => spent < (round < fewest ? LONG_MS : ms))) {
        const start = performance.now();
        const run = await this.measure(entry.contender);
        entry.spent += performance.now() - start;
        entry.runs.push(run);
        const wanted = entries[0].runs[0].output;
        if (equal && run.output !== wanted) {
          const show = (printed) => JSON.stringify(printed?.slice(0, 200));
          throw new Error(`${entry.name} printed ${show(run.output)}, but ${entries[0].name} ${show(wanted)}`);
        }
      }
    }
    return Object.fromEntries(entries.map(({ name, runs }) => [name, summarise(runs)]));
  }

  /** Measures and reports one workload, at each size. */
  async compare({ name, size: usual, target = {}, equal = true, contenders }) {
    if (!this.wants(name)) return;
    for (const size of usual && !this.quick ? [usual, usual * 10] : [usual]) {
      const outcome = await this.#race(await contenders(size), equal).then(
        (results) => ({ results }),
        (error) => ({ error: error.message }),
      );
      this.#options.report({ name, size, target, ...outcome });
    }
  }

  /**
   * Reports a workload that is watched once, for a while. Each of `contenders` promises {ms, kb, note}.
   * `target.most` may give ceilings for our own, as {ms, kb}.
   */
  async watch({ name, target = {}, contenders }) {
    if (!this.wants(name)) return;
    const results = {};
    for (const [who, contender] of Object.entries(contenders)) results[who] = { ...(await contender()), runs: 1 };
    this.#options.report({ name, target, results });
  }

  async close() {
    for (const cleanup of this.#cleanups.reverse()) await cleanup();
  }
}
