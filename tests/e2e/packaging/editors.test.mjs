// The JSON Schema and the types of `job`, against the real program.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { folderWith, phased, needing, root } from '../support.mjs';
import { matches, shipped, succeed } from './support.mjs';

const schema = JSON.parse(shipped('phased.schema.json'));
const { job, request, connection, question } = schema.definitions;

// These two come with ESLint, which `./dev test` installs.
const [Ajv, yaml] = await Promise.all(
  ['ajv', 'js-yaml'].map((name) => import(name).then((module) => module.default).catch(() => null)),
);
const validating = { skip: !(Ajv && yaml) && 'the npm packages are missing' };

const withJob = (keys) => ({ listen: 9464, jobs: { a: keys, other: { command: 'true' } } });
const withChannel = (chat) => ({ ...withJob({ command: 'true', notify: 'chat' }), channels: { chat } });
const SECTIONS = {
  top: [schema, (keys) => ({ ...withJob({ command: 'true' }), ...keys })],
  log: [schema.properties.log, (log) => ({ ...withJob({ command: 'true' }), log })],
  job: [job, (keys) => withJob({ script: '1', ...keys })],
  http: [request, (keys) => withJob({ http: { url: 'https://localhost/', ...keys } })],
  tls: [request.properties.tls, (tls) => withJob({ http: { url: 'https://localhost/', tls } })],
  tcp: [connection, (keys) => withJob({ tcp: { address: 'localhost:1', ...keys } })],
  dns: [question, (keys) => withJob({ dns: { name: 'a.test', ...keys } })],
  heartbeat: [job.properties.heartbeat, (keys) => withJob({ heartbeat: { token: 't', within: '1h', ...keys } })],
  channel: [schema.definitions.channel, withChannel],
  email: [
    schema.definitions.channel.properties.email,
    (keys) => withChannel({ email: { smtp: 'smtp://localhost', from: 'a@b.c', to: 'd@e.f', ...keys } }),
  ],
  webhook: [job.properties.webhook, (keys) => withJob({ script: '1', webhook: { token: 't', ...keys } })],
};

function check(folder, config) {
  writeFileSync(path.join(folder, 'jobs.json'), JSON.stringify(config));
  return phased(['check', 'jobs.json'], { cwd: folder });
}

test("the schema and phased.yaml(5) have the parser's keys", async (t) => {
  const folder = folderWith(t);
  const documented = matches(shipped('phased.yaml.5.in'), /\\fB(\w+)\\fR/g);
  for (const [{ properties }, wrap] of Object.values(SECTIONS)) {
    const { stderr } = await check(folder, wrap({ zzzzzzzzzz: 1 }));
    const keys = stderr.match(/here, use (.*)/)[1].split(/, | or /);
    assert.deepEqual(Object.keys(properties).sort(), keys.sort());
    for (const key of keys) assert.ok(documented.includes(key), key);
  }
});

// For each key, values that are right and values that are wrong.
// prettier-ignore
const VALUES = {
  top: {
    jobs: [[], [undefined, [], { 'a/b': { command: 'true' } }, { a: {} }, { a: 'date' }]],
    mode: [['node10', '${UNSET:-browser}'], ['deno']], timezone: [['UTC'], ['']], state: [['state'], [[]]],
    listen: [['127.0.0.1:80', ':80', '[::1]:80', 80], ['localhost', 'http://a:80', 70000]],
    grace: [['none', '2s'], [5]], concurrency: [[1, '8', '${UNSET:-4}'], [0, 1.5, 'many', 100001]],
    defaults: [[{ timeout: '1m' }], ['1m']], include: [['none/*', ['none/*']], [{}]],
    http_concurrency: [[100000], [0]], 'x-shared': [[1, { every: '1s' }], []], unknown: [[], [1]],
  },
  log: { file: [['a.log'], ['']], format: [['json'], ['xml']], level: [[], ['info']] },
  job: {
    script: [[], [undefined, null]], command: [[], ['true']], every: [['1m30s', '90 s', '1.5h', '2 weeks'], [5, '5', '1M', 'none']],
    cron: [['*/5 * * * *', '0 30 2 * * mon', '@daily'], ['* * *']], missed: [['run'], ['all']], overlap: [['allow'], [true]],
    restart: [['always', 'on-failure'], ['on_failure']], timeout: [['none', '250ms'], ['soon']],
    memory: [['64M', '1.5 GiB', 2097152], [64, 'lots']], fail_after: [[3], [0]], on_failure: [['other', ['other']], [{}]],
    on_success: [[['other'], []], [[[]]]], timezone: [['Asia/Tokyo'], ['']], user: [['root', 0], ['']], cwd: [['/'], ['']], shell: [[], ['sh']],
    env: [[null, { A: 1, B: true, C: null }], [['A=1'], { A: {} }]], html: [['<p>'], ['']], click: [['p', ['p', 'a@1s']], [[null]]],
    remind: [['4h', 'none'], [4]], maintenance: [[[{ cron: '@daily', for: '1h' }], []], ['1h', [{ cron: '@daily' }]]],
    polyfill: [[true, 'no'], ['maybe']], evry: [[], ['1s']],
  },
  http: {
    url: [['http://localhost:1/a?b'], [undefined, 'ftp://localhost', 'localhost']], method: [['put'], ['']],
    headers: [[{ Accept: '*/*' }], ['Accept: */*']], body: [['', 1], [{}]], contains: [['ok'], ['']],
    expect: [[200, '3xx', '200-204', '200, 404', [200, '4xx']], [20, 'ok', ['2x']]], timeout: [['none'], [30]],
    retries: [[0, 100], [-1, 101]], cert_valid_for: [['14d'], [14]], reuse_connection: [[true, 'no'], ['maybe']],
    json: [[{ a: 1, 'b.c': '< 2', d: null }], [{}, 'ok', { a: { b: 1 } }]], max_time: [['500ms'], [500]],
  },
  tls: { ca: [['jobs.json'], ['']], cert: [['jobs.json'], [[]]], key: [[], ['jobs.json']] },
  tcp: { address: [['db:5432', '[::1]:80'], [undefined, 'db', 80, '::1']], timeout: [['1s'], ['none']] },
  dns: {
    name: [['_dmarc.a.test.'], [undefined, 'a b']], type: [['MX'], ['ANY']], expect: [['192.0.2.1', ['192.0.2.1']], ['']],
    server: [['127.0.0.1', '::1', '[::1]:53'], ['localhost']],
  },
  heartbeat: { token: [[1234], [undefined]], within: [['25h'], [undefined, 25]] },
  channel: {
    slack: [['https://localhost/a'], ['localhost', undefined]], telegram: [[{ token: '1:a', chat: -5 }], [{ token: '1:a' }]],
    pagerduty: [['abc', { key: 'abc', url: 'http://localhost' }], ['', { url: 'http://localhost' }]],
  },
  email: { smtp: [['smtps://a:b@localhost:465'], ['http://localhost']], to: [[['a@b.c']], [[], 'ops']], tls: [[false], ['maybe']] },
  webhook: { token: [['${UNSET:-t}', 1234], [undefined, '']], max_body: [['512K', 100], ['1T']] },
};

test('the schema and the parser give the same verdicts', validating, async (t) => {
  const folder = folderWith(t);
  const validate = new Ajv().compile(schema);
  const cases = [
    [withJob({ http: 'http://localhost/' }), true],
    [withJob({ http: 'http://localhost/', memory: '64M' }), false],
    [withJob({ http: 'http://localhost/', env: { A: 1 } }), false],
    [withJob({ http: 'http://localhost/', mode: 'node' }), false],
    [withJob({ command: 'true', mode: 'node' }), false],
    [withJob({ command: 'true', html: '<p>' }), false],
    [withJob({ command: 'true', every: '1s', cron: '@daily' }), false],
  ];
  for (const [section, keys] of Object.entries(VALUES))
    for (const [key, lists] of Object.entries(keys))
      for (const list of lists)
        for (const value of list) cases.push([SECTIONS[section][1]({ [key]: value }), list === lists[0]]);

  for (const [config, right] of cases) {
    const text = JSON.stringify(config);
    const { status, stderr } = await check(folder, config);
    assert.equal(status, right ? 0 : 2, `${text}\n${stderr}`);
    assert.equal(validate(JSON.parse(text)), right, text);
  }
});

test('the schema accepts the examples', validating, () => {
  const validate = new Ajv().compile(schema);
  const examples = readdirSync(path.join(root, 'examples')).filter((name) => name.endsWith('.yaml'));
  const texts = examples.map((name) => readFileSync(path.join(root, 'examples', name), 'utf8'));
  for (const text of [...texts, shipped('jobs.yaml.in')])
    assert.ok(validate(yaml.load(text)), `${text}\n${JSON.stringify(validate.errors)}`);
});

const tsc = path.join(root, 'node_modules/.bin/tsc');

test('job.d.ts describes what a script gets', await needing(tsc), async (t) => {
  const folder = folderWith(t, {
    'jobs.yaml': 'state: s\njobs: {a: {env: {A: b}, script: console.log(JSON.stringify(job))}}',
  });
  const { stdout } = await phased(['run', 'jobs.yaml'], { cwd: folder });
  writeFileSync(
    path.join(folder, 'use.ts'),
    `const real: phased.Job = ${stdout};
    job.state.runs = (job.state.runs ?? 0) + 1;
    if (job.event.type === 'failure') job.event.stderr.trim();
    // @ts-expect-error Only a webhook has a body.
    job.event.body;`,
  );
  const flags = ['--noEmit', '--strict', '--lib', 'es5', '--skipDefaultLibCheck'];
  await succeed(tsc, [...flags, path.join(root, 'packaging/job.d.ts'), 'use.ts'], { cwd: folder });
});
