// phased run CONFIG, and what a script sees of its job.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, it } from 'node:test';
import { binary, phased } from '../support.mjs';
import { awaiting, never, serve, Service, together, withFaultyDisk } from './support.mjs';

const run = (t, config, args, options) => new Service(t, config, options).command('run', args);

describe('run CONFIG', together, () => {
  const jobs = {
    beat: { every: '1h', command: `${awaiting('go')}; echo beat`, on_failure: 'alert' },
    time: { cron: never, file: 'in/time.mjs' },
    start: { command: 'printf start; touch go' },
    hook: { webhook: { token: 'x' }, command: 'echo hook; exit 5' },
    alert: { script: 'console.log(job.event.text)' },
  };
  const [config, files] = [{ listen: 1, jobs }, { 'in/time.mjs': 'console.log(await job.name)' }];

  it('runs each job once, side by side, but not those that wait for a call', async (t) => {
    const { status, lines, stderr } = await run(t, config, [], { files });
    assert.deepEqual([status, lines.sort(), stderr], [0, ['beat', 'start', 'time'], '']);
  });

  it('runs any one by --job, with its status', async (t) => {
    assert.deepEqual((await run(t, config, ['--job', 'alert'], { files })).lines, ['alert was run by hand']);
    assert.equal((await run(t, config, ['--job', 'hook'], { files })).status, 5);
    const { status, stderr } = await run(t, config, ['--job', 'hok'], { files });
    assert.deepEqual([status, stderr], [2, 'phased: unknown job `hok`: did you mean `hook`?\n']);
  });

  it('exits 1 if a job fails, and still runs the rest', async (t) => {
    const { status, lines, stderr } = await run(t, {
      concurrency: 1,
      jobs: { a: { script: 'for (;;);', timeout: '100ms' }, b: { command: 'echo b' } },
    });
    assert.deepEqual([status, lines], [1, ['b']]);
    assert.match(stderr, /^phased: a failed: timed out/);
  });

  it('passes --clock and --trace to scripts, and lets --timeout override theirs', async (t) => {
    const service = new Service(
      t,
      { jobs: { a: { script: 'setTimeout(() => console.log("a day later"), 864e5)' } } },
      { files: { 'out/.keep': '' } },
    );
    const traced = await phased(['run', service.config, '--clock', 'virtual', '--trace', 'a.json'], {
      cwd: service.path('out'),
      env: service.env,
    });
    assert.deepEqual([traced.lines, typeof JSON.parse(service.read('out/a.json'))], [['a day later'], 'object']);
    assert.match((await service.command('run', ['--timeout', '50ms'])).stderr, /a failed: timed out after 50ms/);
  });

  const counter = { cron: never, script: 'console.log(job.state.n = (job.state.n ?? 0) + 1)' };

  it('shares job.state with other runs and with a daemon', async (t) => {
    const service = new Service(t, { jobs: { a: counter } });
    const both = () => [service.command('run'), service.command('run'), service.ctl('run', 'a')];
    assert.equal((await service.command('run')).stdout, '1\n');
    await service.start();
    const results = await Promise.all([...both(), ...both(), ...both()]);
    assert.deepEqual(
      results.map(({ stdout }) => Number(stdout)).sort((a, b) => a - b),
      [2, 3, 4, 5, 6, 7, 8, 9, 10],
    );
    assert.equal((await service.command('run')).stdout, '11\n');
    await service.stop();
    assert.equal((await service.command('run')).stdout, '12\n');
  });

  it('fails if job.state cannot be saved', async (t) => {
    const a = { cron: never, script: 'job.state.n = 1; require("fs").writeFileSync("full", "")' };
    const { status, stderr } = await (await withFaultyDisk(new Service(t, { jobs: { a } }))).command('run');
    assert.deepEqual([status, stderr], [1, 'phased: a failed to save its job.state: database or disk is full\n']);
  });

  it('runs where no state folder can be made', async (t) => {
    const config = { state: 'jobs.yaml/state', jobs: { a: { script: 'console.log(job.state)' } } };
    const { status, stdout, stderr } = await run(t, config);
    assert.deepEqual([status, stdout, stderr], [0, '{}\n', '']);
  });

  it("never overlaps a daemon's run, and gets its turn although the daemon's queue is never empty", async (t) => {
    const a = { every: '10ms', overlap: 'queue', command: 'mkdir busy && sleep 0.1 && rmdir busy' };
    const service = await serve(t, { jobs: { a } });
    await service.job('a', (job) => job.queued > 3);
    for (let round = 0; round < 3; round++) assert.equal((await service.command('run')).status, 0);
    const { runs } = await service.job('a');
    assert.equal((await service.job('a', (job) => job.runs > runs)).failures, 0);
  });

  it("skips a daemon's service and a job with overlap: skip, and joins one with overlap: allow", async (t) => {
    const command = '[ $PHASED_EVENT_TYPE = manual ] || exec sleep 1000; echo $PHASED_JOB';
    const jobs = {
      feed: { command },
      skips: { every: '1h', overlap: 'skip', command },
      allows: { every: '1h', overlap: 'allow', command },
    };
    const service = await serve(t, { jobs });
    for (const name in jobs) await service.job(name, (job) => job.running);
    const { status, stdout, stderr } = await service.command('run');
    assert.deepEqual([status, stdout], [1, 'allows\n']);
    assert.match(stderr, /feed was skipped: .*\n.*skips was skipped: /);
  });

  it("makes the daemon skip the job's scheduled runs meanwhile", async (t) => {
    const command = `echo $PHASED_EVENT_TYPE >>starts; ${awaiting('go')}`;
    const service = new Service(t, { jobs: { a: { every: '30ms', command } } });
    const byHand = service.command('run');
    await service.written('starts');
    await service.start();
    await service.logged(/a: skipped a run: the last one is still running/, 2);
    assert.deepEqual(service.linesOf('starts'), ['manual']);
    service.write('go');
    assert.equal((await byHand).status, 0);
  });
});

describe('a script job', together, () => {
  for (const mode of ['node', 'node10', 'browser']) {
    it(`has \`job\` and top-level await in ${mode} mode`, async (t) => {
      const script =
        'await 0; console.log(job.name, JSON.stringify([job.env, job.state]), job.event.type, typeof document); job.state.seen = true';
      const service = await serve(t, { mode, jobs: { a: { cron: never, env: { N: 1 }, script } } });
      const page = mode === 'browser' ? 'object' : 'undefined';
      assert.deepEqual((await service.ctl('run', 'a')).lines, [`a [{"N":"1"},{}] manual ${page}`]);
      assert.deepEqual((await service.ctl('run', 'a')).lines, [`a [{"N":"1"},{"seen":true}] manual ${page}`]);
    });

    it(`shows an error at its line of the config in ${mode} mode`, async (t) => {
      const { status, stderr } = await run(
        t,
        `# jobs\njobs:\n  a:\n    mode: ${mode}\n    script: |\n      const x = null;\n\n      x.y;\n`,
      );
      assert.equal(status, 1);
      assert.match(stderr, /jobs\.yaml:8:/);
    });
  }

  it("takes its own mode, else the config's, and --mode over both", async (t) => {
    const script =
      'for (const n of [1, 2]) setTimeout(() => { console.log("t" + n); Promise.resolve().then(() => console.log("p" + n)); }); for (const end = Date.now() + 5; Date.now() < end;);';
    const config = { mode: 'node10', jobs: { shared: { script }, own: { mode: 'node', script } } };
    const order = async (...args) => (await run(t, config, args)).lines.join(' ');
    assert.equal(await order('--job', 'shared'), 't1 t2 p1 p2');
    assert.equal(await order('--job', 'own'), 't1 p1 t2 p2');
    assert.equal(await order('--job', 'own', '--mode', 'node10'), 't1 t2 p1 p2');
  });

  it('is ordered as CommonJS unless it needs to be a module, and loads files beside the config', async (t) => {
    const race = 'Promise.resolve().then(() => console.log("promise")); process.nextTick(() => console.log(word));';
    const files = { 'word.cjs': 'module.exports = "tick"' };
    assert.deepEqual(
      (await run(t, { jobs: { a: { script: `const word = require("./word.cjs"); ${race}` } } }, [], { files })).lines,
      ['tick', 'promise'],
    );
    assert.deepEqual(
      (await run(t, { jobs: { a: { script: `import word from "./word.cjs"; ${race}` } } }, [], { files })).lines,
      ['promise', 'tick'],
    );
  });

  it('can be a page with clicks', async (t) => {
    const listener =
      'document.querySelector("#save").onclick = () => console.log("saved", job.name, typeof setImmediate)';
    const files = {
      'page.html': `<button id=save></button><script>${listener}</script>`,
      'bare.html': '<button id=save></button>',
    };
    const jobs = {
      page: { file: 'page.html', click: ['#save'] },
      bare: { script: listener, html: 'bare.html', click: '#save', polyfill: true },
    };
    assert.deepEqual((await run(t, { jobs }, [], { files })).lines.sort(), [
      'saved bare function',
      'saved page undefined',
    ]);
  });
});

describe('a signal to run CONFIG', together, () => {
  /** Sends the signals once the job has made the file `ready`, and waits for the end. */
  async function interrupt(service, signals, setup = '') {
    const child = spawn('sh', ['-c', `${setup} exec "$@"`, 'sh', binary, 'run', service.config], { stdio: 'ignore' });
    const ended = once(child, 'exit');
    await service.written('ready');
    for (const signal of signals) child.kill(signal);
    if (setup) service.write('go');
    return (await ended)[0];
  }

  const trapper = { jobs: { a: { cron: never, command: `trap 'echo >saved; exit' TERM; echo >ready; ${awaiting('go')}` } } };
  for (const signal of ['HUP', 'QUIT']) {
    it(`gives the jobs SIGTERM, unless it is ignored: ${signal}`, async (t) => {
      const [heard, ignored] = [new Service(t, trapper), new Service(t, trapper)];
      assert.deepEqual([await interrupt(heard, [`SIG${signal}`]), heard.read('saved')], [1, '\n']);
      assert.equal(await interrupt(ignored, [`SIG${signal}`], `trap '' ${signal};`), 0);
    });
  }

  it("keeps the job.state of a service that then exits with 0, and no other job's", async (t) => {
    const script = `job.state.n = 1; const timer = setInterval(() => {}, 1000);
      process.on('SIGTERM', () => clearInterval(timer)); require('fs').writeFileSync('ready', '\\n')`;
    for (const [a, saved] of [
      [{ restart: 'always', script }, '1'],
      [{ cron: never, script }, ''],
    ]) {
      const service = new Service(t, { state: 'state', jobs: { a, seed: { cron: never, script: 'job.state.x = 1' } } });
      await service.command('run', ['--job', 'seed']);
      await interrupt(service, ['SIGTERM']);
      assert.equal(await service.sql("SELECT state ->> 'n' FROM states WHERE job = 'a'"), saved);
    }
  });
});
