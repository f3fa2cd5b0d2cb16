// Which variables a job gets, and which values are masked.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { binary, execute } from '../support.mjs';
import { never, serve, Service, together } from './support.mjs';

describe('the env_file', together, () => {
  const files = {
    vars: 'DIR=/srv\nCOUNT=2\nINNER=in\nOTHER=other\nBOTH=file\nOWN=file',
    'job.js': 'const { INNER } = process.env; console.log(INNER, process.env["OTH" + "ER"])',
    'job.sh': 'echo "${DIR}/"*.old; env | grep -c ^OTH; :',
    tool: '#!/bin/sh\necho $COUNT',
    'notes.txt': 'OTHER',
  };
  const run = async (t, a, name = 'run') => {
    const service = new Service(t, { env_file: 'vars', jobs: { a } }, { files, env: { BOTH: 'environment' } });
    return service.command(name, ['--job', 'a']);
  };

  it('gives a command the variables that it names, and no others', async (t) => {
    const command = `echo "\${DIR}/"*.old $((COUNT + 1)) $BOTH $OWN; sh -c 'echo $INNER'; env | grep -c OTHER; :`;
    const { lines } = await run(t, { command, env: { OWN: 'job' } });
    assert.deepEqual(lines, ['/srv/*.old 3 environment job', 'in', '0']);
  });

  it('gives a command those that its scripts name', async (t) => {
    const { lines } = await run(t, { command: 'sh job.sh <notes.txt && sh "./tool"' });
    assert.deepEqual(lines, ['/srv/*.old', '0', '2']);
  });

  it('does the same for a script and a file', async (t) => {
    assert.deepEqual((await run(t, { script: files['job.js'] })).lines, ['in undefined']);
    assert.deepEqual((await run(t, { file: 'job.js' })).lines, ['in undefined']);
    assert.match((await run(t, { file: 'job.js' }, 'explore')).stdout, /in undefined/);
  });

  it('restarts, at a reload, only a service whose variables have changed', async (t) => {
    const jobs = { a: { command: 'echo $A; sleep 1000' }, b: { command: 'echo $B; sleep 1000' } };
    const service = await serve(t, { env_file: 'vars', jobs }, { files: { vars: 'A=1\nB=1' } });
    await service.logged(/\] 1$/, 2);
    service.write('vars', 'A=2\nB=1');
    await service.ctl('reload');
    await service.logged(/\[a\] 2$/);
    assert.doesNotMatch(service.log, /b: ended/);
  });
});

describe('a variable that nothing sets', together, () => {
  // Each command, and the names that it is warned of.
  const commands = [
    ['rm -f "${NO_DIR}/"*.old $NO_DIR', 'NO_DIR'],
    ['echo ${#NO_A} ${NO_B%.gz} "$(cat $NO_C)" `cat $NO_D`', 'NO_A NO_B NO_C NO_D'],
    ['echo "it\'s $NO_A"; echo NO_B=$NO_B', 'NO_A NO_B'],
    ["cat <<END\nit's $NO_A\nEND\ncat <<-'END'\n$NO_B\n\tEND\necho $NO_C", 'NO_A NO_C'],
    ['for f in $NO_A NO_B; do echo $f $NO_B; done', 'NO_A NO_B'],
    ['find . -name "$NO_A"', 'NO_A'],
    ['x=1; export y=2; ls | while read -r a b; do echo $x $y $a $b; done', ''],
    ['echo ${NO_A:-} ${NO_B-x} ${NO_C:?} ${NO_D:+$NO_D}', ''],
    ['echo "$(awk \'{print $NF}\')" \\$NO_A "\\$NO_B" $$NO $1 $? # $NO_C', ''],
    ['echo $SET $OWN $FILED $PWD $PPID $PHASED_JOB $PHASED_EVENT_TEXT $((n + 1))', ''],
    ['cd /tmp && . ./profile; echo $NO_A', ''],
    ['if eval "$(x)"; then echo $NO_A; fi', ''],
    ['echo $NO_A; echo source', 'NO_A'],
    ['echo "${', ''],
    ['$('.repeat(10_000), ''],
  ];

  it('gets a warning from check, which still passes', async (t) => {
    const jobs = Object.fromEntries(commands.map(([command], i) => [`j${i}`, { command, env: { OWN: '' } }]));
    const service = new Service(t, { env_file: 'vars', jobs }, { files: { vars: 'FILED=1' }, env: { SET: '' } });
    const { status, stderr } = await service.command('check');
    assert.equal(status, 0, stderr);
    const warned = (i) => [...stderr.matchAll(new RegExp(`:\\d+: warning: job \`j${i}\` uses \\$(\\w+)`, 'g'))];
    const names = (i) => warned(i).map((match) => match[1]);
    assert.deepEqual(
      commands.map(([command], i) => [command, names(i).sort().join(' ')]),
      commands,
    );
  });

  it('gets one in the log too', async (t) => {
    const service = await serve(t, { jobs: { a: { cron: never, command: 'echo $NO_SUCH' } } });
    await service.logged(/job `a` uses \$NO_SUCH, which nothing sets/);
  });
});

describe('masking', together, () => {
  it('hides a secret however it arrives', async (t) => {
    const env = {
      NAMED: 'hunter2-named',
      SCRIPTED: 'hunter2-scripted',
      PGPASSWORD: 'hunter2-implied',
      DATABASE: 'postgres://me:hunter2%2Furl@db/shop',
    };
    const files = {
      vars: 'FILED=hunter2-filed\nAPI_TOKEN=hunter2-read',
      tool: 'echo $PGPASSWORD $DATABASE hunter2/url; tail -n 1 vars',
    };
    const jobs = {
      a: { command: 'echo $NAMED $FILED >&2; sh tool >&2; false', restart: 'never', on_failure: 'alert' },
      b: { script: 'console.log(process.env.SCRIPTED)' },
      alert: { command: 'cat >event; echo >>sent' },
    };
    const service = await serve(t, { env_file: 'vars', jobs }, { env, files });
    await service.written('sent');
    await service.logged(/\[b\] \*\*\*/);
    const { stderr } = JSON.parse(service.read('event'));
    assert.equal(stderr.trim(), '*** ***\n*** postgres://me:***@db/shop ***\nAPI_TOKEN=***');
    assert.doesNotMatch(service.log, /hunter/);
  });

  it("spares what the config spells out, and the session's own variables", async (t) => {
    const env = { DB_USER: 'backup', KEY: 'in-a-comment', HOME: '/home/somebody', TOKEN_FILE: '/run/the-file' };
    const config = `# in-a-comment
jobs:
  a: {env: {U: "\${DB_USER}"}, command: echo /srv/backup $HOME $KEY; printenv TOKEN_FILE}`;
    const service = await serve(t, config, { env });
    await service.logged(/finished/);
    assert.match(service.log, /\[a\] \/srv\/backup \/home\/somebody \*\*\*\n.*\[a\] \/run\/the-file/);
  });

  it('goes on when a refused reload spells a secret out', async (t) => {
    const jobs = { a: { cron: never, command: 'echo $KEY' } };
    const service = await serve(t, { state: 'state', jobs }, { env: { KEY: 'hunter2key' } });
    service.configure({ state: 'state', jobs, grace: 'hunter2key' });
    assert.doesNotMatch((await service.ctl('reload')).stderr, /hunter/);
    assert.deepEqual((await service.ctl('run', 'a')).lines, ['***']);
  });

  it("covers the stdout of `run` where that shares stderr's log", async (t) => {
    const service = new Service(t, { jobs: { a: { command: 'echo $KEY' } } }, { env: { KEY: 'hunter2key' } });
    const { stdout } = await execute('sh', ['-c', '"$0" run "$1" 2>&1', binary, service.config], { env: service.env });
    assert.equal(stdout, '***\n');
  });

  it('says when a password is too short for it', async (t) => {
    const service = new Service(t, { jobs: { a: { command: ': $DB_PASSWORD' } } }, { env: { DB_PASSWORD: 'abcd' } });
    assert.match((await service.command('check')).stderr, /warning: DB_PASSWORD is shorter than 6 bytes/);
  });
});
