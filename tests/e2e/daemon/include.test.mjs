// `defaults` and `include`.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { never, serve, Service, site, together } from './support.mjs';

const output = async (service, job) => (await service.command('run', ['--job', job])).lines;

describe('defaults and include', together, () => {
  test("a job's own keys win, maps merge, null turns a default off, and unfit keys are passed over", async (t) => {
    const server = await site(t);
    const service = new Service(t, {
      defaults: {
        ...{ env: { A: 'a', B: 'b' }, cwd: '/usr', shell: 'sh -ec', mode: 'node10', polyfill: false },
        ...{ every: '1h', jitter: '1s', restart: 'always', http: { headers: { 'x-from': 'defaults' } } },
      },
      jobs: {
        own: { cron: never, env: { B: 'own' }, command: 'echo $A $B $PWD; false; echo not reached' },
        off: { env: null, cwd: '/', command: 'echo ${A:-none} $PWD' },
        script: { script: 'console.log(job.env.A)' },
        check: { http: server.url },
      },
    });
    assert.deepEqual(await output(service, 'own'), ['a own /usr']);
    assert.deepEqual(await output(service, 'off'), ['none /']);
    assert.deepEqual(await output(service, 'script'), ['a']);
    await output(service, 'check');
    assert.equal(server.requests[0].headers['x-from'], 'defaults');
  });

  test('`defaults` with an anchor is only for the jobs that merge it', async (t) => {
    const jobs = 'jobs: {a: {<<: *d, command: echo $A}, b: {command: "echo ${A:-none}"}}';
    const service = new Service(t, `defaults: &d {env: {A: a}}\n${jobs}`);
    assert.deepEqual([await output(service, 'a'), await output(service, 'b')], [['a'], ['none']]);
    assert.match((await service.command('check')).stderr, /jobs.yaml:1: warning: `defaults` has an anchor/);
  });

  test('a mistake in `defaults` is reported once, at its line', async (t) => {
    const config = 'defaults:\n  timout: 1m\n  memory: lots\njobs: {a: {command: date}, b: {command: date}}';
    const { stderr } = await new Service(t, config).command('check');
    assert.deepEqual(stderr.match(/jobs.yaml:\d+: \S+/g), ['jobs.yaml:2: unknown', 'jobs.yaml:3: `lots`']);
  });

  test("included jobs call each other, take their file's defaults first, and are read at a reload", async (t) => {
    const files = {
      'conf.d/a.yaml': 'defaults: {env: {A: file}}\njobs: {a: {command: echo $A $B, on_success: b}}',
      'conf.d/b.yaml': 'jobs: {b: {command: echo $A $B >>b}}',
      'conf.d/empty.yaml': '# nothing\n',
    };
    const config = {
      include: ['conf.d/*.yaml', 'conf.d/a.yaml', 'none/*', '*.yaml'],
      defaults: { cron: never, env: { A: 'main', B: 'main' } },
    };
    const service = await serve(t, config, { files });
    assert.deepEqual((await service.ctl('run', 'a')).lines, ['file main']);
    assert.deepEqual(await service.written('b'), ['main main']);
    service.write('conf.d/c.yaml', 'jobs:\n  c:\n    script: |\n      1;\n      throw new Error("x")');
    await service.ctl('reload');
    assert.match((await service.ctl('run', 'c')).stderr, /conf\.d\/c\.yaml:5/);
  });

  test('an included file brings channels, which `defaults` can name', async (t) => {
    const server = await site(t);
    const files = { 'more.yaml': `channels: {hook: {webhook: "${server.url}"}}` };
    const jobs = { a: { every: '1h', command: 'false' } };
    await serve(t, { include: 'more.yaml', defaults: { notify: 'hook' }, jobs }, { files });
    assert.match((await server.received(1))[0].body, /a is failing/);
  });

  test('a mistake in an included file has that file and line', async (t) => {
    const files = {
      'd/1.yaml': '\njobs:\n  a: {command: date}\n  b: {command: date, every: soon}\n',
      'd/2.yaml': 'listen: 80\njobs:\n  c: {command: date}\n  c: {command: date}',
      'd/3.yaml': 'jobs:\n  d: {command: date}\n\te: 1\n',
    };
    const service = new Service(t, 'include: [d/*, gone.yaml]\njobs:\n  a: {command: date, on_failure: z}', { files });
    const { status, stderr } = await service.command('check');
    assert.equal(status, 2);
    assert.deepEqual(
      [...stderr.matchAll(/^\S*\/(\w+\.yaml:\d+):/gm)].map(([, place]) => place),
      ['jobs.yaml:1', 'jobs.yaml:3', '1.yaml:3', '1.yaml:4', '2.yaml:1', '2.yaml:4', '3.yaml:3'],
    );
    assert.match(stderr, /`a` is already among the `jobs`, at .*jobs.yaml:3/);
    assert.match(stderr, /4 \| {3}b: \{command: date, every: soon/);
    assert.match(stderr, /duplicate key `c`, first on line 3/);
  });
});
