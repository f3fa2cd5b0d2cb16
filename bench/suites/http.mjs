// A node:http server under wrk, beside the same script under Node, Bun and Deno.
// The time is the server's own CPU time for 100,000 requests, so it does not depend on wrk having a core to itself.
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';

const EXPRESS = 'express@5.1.0';
const REQUESTS = 100_000;
const ROUND_SECONDS = 3;
const MS_PER_TICK = 10; // of the times in /proc
const POST = `wrk.method = "POST"
wrk.headers["Content-Type"] = "application/json"
wrk.body = '{"id":7,"name":"parcel","tags":["small","fragile"],"note":"${'x'.repeat(200)}"}'`;

function cpuOf(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');
  return (Number(fields[11]) + Number(fields[12])) * MS_PER_TICK;
}

/** Sends at least that many requests, so that a busy machine warms a compiler as much as an idle one. */
async function load(url, fewest, options) {
  let [count, seconds] = [0, 0];
  for (; count < fewest; seconds += ROUND_SECONDS) {
    const { stdout } = await promisify(execFile)('wrk', ['-t1', '--timeout', '30s', `-d${ROUND_SECONDS}`, ...options, url]);
    if (/Non-2xx|Socket errors/.test(stdout)) throw new Error(`wrk met errors:\n${stdout}`);
    count += Number(/(\d+) requests in/.exec(stdout)[1]);
  }
  return { count, seconds };
}

async function serve(contender, cwd, requests, options) {
  const [program, ...args] = contender.argv ?? contender;
  const env = { ...process.env, ...contender.env, NO_COLOR: '1', NODE_ENV: 'production' };
  const server = spawn(program, args, { cwd, env, stdio: ['ignore', 'pipe', 'inherit'] });
  const closed = once(server, 'close');
  try {
    const [port] = await Promise.race([once(server.stdout, 'data'), closed.then(() => [])]);
    if (!port) throw new Error(`${program} did not start its server`);
    const url = `http://127.0.0.1:${Number(port)}/parcels/7`;
    await load(url, requests / 2, options); // for the peers' compilers
    const before = cpuOf(server.pid);
    const { count, seconds } = await load(url, requests, options);
    const kb = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, 'utf8'))[1]);
    return { ms: ((cpuOf(server.pid) - before) * REQUESTS) / count, kb, note: `${Math.round(count / seconds)}/s` };
  } finally {
    server.kill();
    await closed;
  }
}

export default async function (bench) {
  bench.need('wrk', 'npm');
  // Deno takes a package for CommonJS only in the node_modules of the script's own project.
  const script = readFileSync(bench.file('scripts/server.cjs'));
  const folder = bench.folder({ 'server.cjs': script, 'post.lua': POST, 'package.json': '{}' });
  if (bench.wants('Express'))
    execFileSync('npm', ['install', '--silent', '--ignore-scripts', EXPRESS], { cwd: folder });
  const workloads = [
    ['JSON, 50 connections', 'json', ['-c50'], { speed: 1, memory: 1 / 4 }],
    ['JSON, 500 connections', 'json', ['-c500']],
    ['POST of JSON', 'echo', ['-c50', '-s', path.join(folder, 'post.lua')]],
    ['Express', 'express', ['-c50'], { speed: 0.4, memory: 1 / 4 }],
  ];
  for (const [name, kind, options, target] of workloads) {
    const contenders = Object.entries(bench.runtimes('server.cjs', [kind])).map(
      ([runtime, contender]) => [runtime, () => serve(contender, folder, bench.quick ? REQUESTS / 3 : REQUESTS, options)],
    );
    await bench.watch({ name, target, contenders: Object.fromEntries(contenders) });
  }
}
