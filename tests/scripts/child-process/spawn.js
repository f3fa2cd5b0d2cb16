// spawn(), exec() and their synchronous forms: events, errors, options and limits.
const cp = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { text } = require('node:stream/consumers');
const { promisify } = require('node:util');

const { log } = console;
const exec = promisify(cp.exec);
const execFile = promisify(cp.execFile);
const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'spawn-')));
const brief = ({ name, code, signal, killed, syscall, stdout }) => ({ name, code, signal, killed, syscall, stdout });

function events(child) {
  const seen = [];
  for (const name of ['spawn', 'error', 'exit', 'close'])
    child.on(name, (first, second) => seen.push([name, first?.code ?? first, second]));
  process.nextTick(() => seen.push('tick'));
  return new Promise((resolve) => child.on('close', () => resolve(seen)));
}

async function main() {
  log(await events(cp.spawn('sh', ['-c', 'exit 3'])));
  log(await events(cp.spawn('sh', ['-c', 'kill -USR1 $$'], { stdio: 'ignore' })));
  log(await events(cp.spawn('no-such-program')));
  log(await events(cp.spawn('true', { cwd: path.join(folder, 'absent') })));
  log(await events(cp.spawn('cat', { timeout: 1, killSignal: 'sigint' })));
  log(await events(cp.spawn('cat', { signal: AbortSignal.abort() })));

  log("-- the search of PATH is the child's, and a file with no #! goes to the shell");
  fs.writeFileSync(path.join(folder, 'plain'), 'echo plain "$1"', { mode: 0o755 });
  fs.writeFileSync(path.join(folder, 'locked'), '');
  log(cp.execFileSync('plain', ['a b'], { env: { PATH: `/absent:${folder}` }, encoding: 'utf8' }));
  log(cp.execFileSync('./plain', { cwd: folder, encoding: 'utf8' }));
  log(cp.spawnSync('locked', { env: { PATH: `${folder}:/absent` } }).error.code);
  log(cp.execFileSync('env', { env: { A: 1, B: undefined, C: 'é=' }, encoding: 'utf8' }));
  log(cp.execFileSync('sh', ['-c', 'echo $0'], { argv0: 'other', encoding: 'utf8' }));

  log('-- output that is there at the exit comes before it');
  for (let round = 0; round < 2; round++) {
    const child = cp.spawn('echo');
    const seen = [];
    child.on('exit', () => seen.push('exit')).stdout.on('data', () => seen.push('data'));
    while (!/\) Z/.test(fs.readFileSync(`/proc/${child.pid}/stat`, 'utf8')));
    await once(child, 'close');
    log(seen);
  }

  log('-- streams');
  const extra = cp.spawn('sh', ['-c', 'read line <&3; echo "$line!" >&3'], { stdio: ['ignore', null, null, 'pipe'] });
  log(extra.stdin, await text(extra.stdio[3].end('hello\n')));
  const upper = cp.spawn('tr', ['a-z', 'A-Z']);
  const first = cp.spawn('echo', ['piped'], { stdio: ['ignore', upper.stdin, 'inherit'] });
  first.on('exit', () => upper.stdin.end());
  log(await text(upper.stdout));
  const fd = fs.openSync(path.join(folder, 'out'), 'w');
  await once(cp.spawn('echo', ['to a file'], { stdio: ['ignore', fd, fd] }), 'close');
  log(fs.readFileSync(path.join(folder, 'out'), 'utf8'));
  const large = Buffer.alloc(3 << 20, 'abc');
  log(cp.spawnSync('cat', { input: large, maxBuffer: Infinity }).stdout.equals(large));
  log(
    cp.spawnSync('sh', ['-c', 'echo 1; echo 2 >&2; echo 3 >&3'], { stdio: Array(4).fill('pipe'), encoding: 'utf8' })
      .output,
  );

  log('-- a detached child leads its session');
  const detached = cp.spawn('cut', ['-d', ' ', '-f', '6', '/proc/self/stat'], { detached: true });
  log(Number(await text(detached.stdout)) === detached.pid);

  log('-- failures and limits');
  log(await exec('echo out; echo err >&2'));
  log(await exec('echo out; exit 2').catch(brief));
  log(await execFile('no-such-program').catch(brief));
  log(await execFile('yes', { maxBuffer: 5 }).catch(brief));
  log(await execFile('cat', { timeout: 1 }).catch(brief));
  log(cp.spawnSync('yes', { maxBuffer: 5 }).error.code);
  const late = cp.spawnSync('sleep', ['60'], { timeout: 1, killSignal: 'SIGKILL' });
  log(late.error.code, late.status, late.signal);
  for (const call of [
    () => cp.execSync('echo bad >&2; exit 4', { stdio: 'pipe' }),
    () => cp.spawn('a\0b'),
    () => cp.spawn('true', { stdio: 'other' }),
    () => cp.spawn('true', { stdio: ['ipc', 'ipc'] }),
    () => cp.spawn('true', { killSignal: 'SIGNONE' }),
    () => cp.spawn('true', { cwd: __filename }),
    () => cp.spawnSync('true', { stdio: ['ipc'] }),
  ]) {
    try {
      call();
    } catch (error) {
      log(error.code ?? error.status, error.message);
    }
  }
  fs.rmSync(folder, { recursive: true });
}
main();
