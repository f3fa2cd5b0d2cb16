// phased import crontab. Each result is run, to see that it does what cron would.
import assert from 'node:assert/strict';
import { homedir, userInfo } from 'node:os';
import { describe, test } from 'node:test';
import { phased } from '../support.mjs';
import { Service, together } from './support.mjs';

const me = userInfo().username;

async function imported(t, text, { file = 'crontab', options = [] } = {}) {
  const service = new Service(t, '', { files: { [file]: text } });
  const result = await phased(['import', 'crontab', file, ...options], { cwd: service.folder });
  service.configure(result.stdout);
  const check = await service.command('check', ['--json', '--next', '1', '--from', '2030-01-01T00:00:00Z'], { TZ: 'UTC' });
  assert.equal(check.status, 0, result.stdout + check.stderr);
  const { jobs } = JSON.parse(check.stdout);
  const output = async (index) => (await service.command('run', ['--job', Object.keys(jobs)[index]])).stdout;
  return { ...result, jobs, output };
}

describe('import crontab', together, () => {
  test("commands get cron's variables, folder and shell, as they stood at their line", async (t) => {
    const { status, output } = await imported(
      t,
      `@daily echo "$PATH $SHELL $LOGNAME $PWD [\${A:-}]"
      A = " it's \${B} $HOME "
      'B'=x # y  
      LOGNAME=other
      HOME=/usr
      SHELL=/bin/bash
      @daily echo "[$A] [$B] $LOGNAME $PWD" {1..2}`,
    );
    assert.equal(status, 0);
    assert.equal(await output(0), `/usr/bin:/bin /bin/sh ${me} ${userInfo().homedir || homedir()} []\n`);
    assert.equal(await output(1), `[ it's \${B} $HOME ] [x # y] ${me} /usr 1 2\n`);
  });

  test('`%` begins the input, and what a command forks is waited for', async (t) => {
    const { output } = await imported(
      t,
      String.raw`@daily printf '\%s\\n' 100\%
      @daily cat%Joe,%% $HOME 5\% \n%INPUT
      @daily (sleep 0.5; echo late) &`,
    );
    assert.deepEqual(await Promise.all([0, 1, 2].map(output)), ['100%\n', 'Joe,\n\n $HOME 5% \\n\nINPUT\n', 'late\n']);
  });

  test('a job that redirects its output gets a comment, and keeps its command', async (t) => {
    const redirecting = ['a >/dev/null 2>&1', 'b >> log 2>&1', 'c 2>errors', 'd 2>&1 >"a log"', 'e --v3>log'];
    const others = ['f 2>&1', 'g >&2', `h '>' ">" \\>`, 'i >>/dev/stderr', '(j) 9>lock', 'k <in', 'l%>input'];
    const { status, stdout } = await imported(t, [...redirecting, ...others].map((line) => `@daily ${line}\n`).join(''));
    assert.equal(status, 0);
    const marked = stdout.matchAll(/# Output that .* missing from its history.*\n.*\n.*\n +command: (.*)/g);
    assert.deepEqual([...marked].map(([, command]) => command), redirecting);
  });

  test('any text in a variable or a command comes through', async (t) => {
    let seed = 1;
    const random = (count) => (seed = (seed * 48271) % 2147483647) % count;
    const pieces = [...'a #:\t"\'${}[]&*!|>-~,é😀\u2028\u0085\x1b\ufeff', '${A}', '$${', ': ', ' #', 'null'];
    const texts = Array.from({ length: 25 }, () =>
      Array.from({ length: 1 + random(6) }, () => pieces[random(pieces.length)]).join(''),
    );
    const lines = texts.map((text) => `# ${text}\nV="${text}"\n@daily printf '\\%s|' "$V" '${text.replaceAll("'", `'"'"'`)}'`);
    const { output } = await imported(t, lines.join('\n'));
    for (const [index, text] of texts.entries()) assert.equal(await output(index), `${text}|${text}|`);
  });

  test('schedules keep their zone and overlap, and jobs are named after their programs', async (t) => {
    const { jobs, stdout } = await imported(
      t,
      `30 2 * * * cd /srv && nice -n 5 /opt/backup.sh
      CRON_TZ=Asia/Tokyo
      30\t02 * * *\t[ -x /opt/backup.sh ] && /opt/backup.sh
      @reboot /opt/warm`,
    );
    assert.deepEqual(Object.keys(jobs), ['backup.sh', 'backup.sh-2', 'warm']);
    const times = Object.values(jobs).flatMap((job) => job.next.map(Date.parse));
    assert.deepEqual(times, ['2030-01-01T02:30Z', '2030-01-01T17:30Z'].map(Date.parse));
    assert.match(stdout, /overlap: allow\n {2}timeout: none/);
  });

  test('MAILTO becomes a channel for the entries below it', async (t) => {
    const { stdout } = await imported(t, 'MAILTO="a@example.com, root"\n@daily one\nMAILTO=""\n@daily two\n');
    assert.match(stdout, /mail:\n +email:\n[^]*to:\n +- a@example.com\n +- root@localhost\n/);
    assert.match(stdout, /^ {2}notify: mail\n[^]*command: two\n {4}notify: null\n/m);
  });

  test('the user column is known by an option, the folder or the entries', async (t) => {
    const user = async (text, how) => /user: (.*)[^]*command: (.*)/.exec((await imported(t, text, how)).stdout).slice(1);
    assert.deepEqual(await user('@daily daemon date'), ['daemon', 'date']);
    assert.deepEqual(await user('@daily daemon --run'), [me, 'daemon --run']);
    assert.deepEqual(await user('@daily daemon date', { options: ['--user', 'root'] }), ['root', 'daemon date']);
    assert.deepEqual(await user('@daily root -x', { options: ['--system'] }), ['root', "'-x'"]);
    assert.deepEqual(await user('@daily root -x', { file: 'cron.d/a' }), ['root', "'-x'"]);
    assert.deepEqual(await user('@daily date', { file: 'spool/cron/crontabs/daemon' }), ['daemon', 'date']);
  });

  test('each line that is not carried over is named, and the rest is', async (t) => {
    const bad = ['61 * * * * root a', '@daily no-such-user a', '@daily root', 'A="b', 'words', 'CRON_TZ=Mars', '@daily root caf\xe9'];
    const text = Buffer.from([...bad, '@daily root date'].join('\n'), 'latin1');
    const { status, stderr, stdout, jobs } = await imported(t, text, { options: ['--system'] });
    assert.equal(status, 1);
    assert.deepEqual(stderr.match(/^crontab:\d(?=: not carried over)/gm), bad.map((_, i) => `crontab:${i + 1}`));
    assert.match(stdout, /# 61 \* \* \* \* root a/);
    assert.deepEqual(Object.keys(jobs), ['date']);
  });

  test('stdin, a byte order mark and CRLF give the same config', async (t) => {
    const { stdout } = await imported(t, 'A=b\n@daily date\n');
    assert.equal((await phased(['import', 'crontab', '-'], { input: '\ufeffA=b\r\n@daily date' })).stdout, stdout);
    assert.deepEqual((await imported(t, '')).jobs, {});
  });
});
