// A node:http server under wrk, beside the same script under Node, Bun and Deno.
// The time is the server's own CPU time for 100,000 requests, so it does not depend on wrk having a core to itself.
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';

const EXPRESS = 'express@5.1.0';
const REQUESTS = 100_000;
const MS_PER_TICK = 10; // of the times in /proc
const POST = `wrk.method = "POST"
wrk.headers["Content-Type"] = "application/json"
wrk.body = '{"id":7,"name":"parcel","tags":["small","fragile"],"note":"${'x'.repeat(200)}"}'`;

function cpuOf(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');
  return (Number(fields[11]) + Number(fields[12])) * MS_PER_TICK;
}

async function load(url, seconds, options) {
  const { stdout } = await promisify(execFile)('wrk', ['-t1', `-d${seconds}`, ...options, url]);
  if (/Non-2xx|Socket errors/.test(stdout)) throw new Error(`wrk met errors:\n${stdout}`);
  return Number(/(\d+) requests in/.exec(stdout)[1]);
}

async function serve(contender, seconds, options) {
  const [program, ...args] = contender.argv ?? contender;
  const env = { ...process.env, ...contender.env, NO_COLOR: '1', NODE_ENV: 'production' };
  const server = spawn(program, args, { env, stdio: ['ignore', 'pipe', 'inherit'] });
  try {
    const [port] = await once(server.stdout, 'data');
    const url = `http://127.0.0.1:${Number(port)}/parcels/7`;
    await load(url, seconds / 2, options); // for the peers' compilers
    const before = cpuOf(server.pid);
    const count = await load(url, seconds, options);
    const kb = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, 'utf8'))[1]);
    return { ms: ((cpuOf(server.pid) - before) * REQUESTS) / count, kb, note: `${Math.round(count / seconds)}/s` };
  } finally {
    server.kill();
    await once(server, 'close');
  }
}

export default async function (bench) {
  bench.need('wrk', 'npm');
  const folder = bench.folder({ 'post.lua': POST, 'package.json': '{}' });
  if (bench.wants('Express'))
    execFileSync('npm', ['install', '--silent', '--ignore-scripts', EXPRESS], { cwd: folder });
  const workloads = [
    ['JSON, 50 connections', 'json', ['-c50'], { speed: 1, memory: 1 / 4 }],
    ['JSON, 500 connections', 'json', ['-c500', '--timeout', '30s']],
    ['POST of JSON', 'echo', ['-c50', '-s', path.join(folder, 'post.lua')]],
    ['Express', path.join(folder, 'node_modules/express'), ['-c50'], { speed: 0.4, memory: 1 / 4 }],
  ];
  for (const [name, kind, options, target] of workloads) {
    const contenders = Object.entries(bench.runtimes(bench.file('scripts/server.cjs'), [kind])).map(
      ([runtime, contender]) => [runtime, () => serve(contender, bench.quick ? 2 : 10, options)],
    );
    await bench.watch({ name, target, contenders: Object.fromEntries(contenders) });
  }
}
