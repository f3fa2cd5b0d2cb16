// phased check: mistakes, files as people save them, and limits.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { binary, execute, folderWith, phased, sanitized } from '../support.mjs';
import { together } from './support.mjs';

const FROM = ['--from', '2027-03-27T12:00:00Z'];

function check(t, text, { name = 'jobs.yaml', files, args = [], env, command = 'check' } = {}) {
  const cwd = folderWith(t, { [name]: text, ...files });
  return phased([command, name, ...args], { cwd, env: { XDG_STATE_HOME: cwd, ...env } });
}

describe('check', together, () => {
  it('reports every mistake at once, with its line and its fix', async (t) => {
    // Each line, and what is said of it.
    const lines = [
      ['timezone: Europe/Berln', 'did you mean `Europe/Berlin`?'],
      ['listen: http://localhost:80', 'write one like `127.0.0.1:9464`'],
      ['jobs:'],
      ['  a:'],
      ['    evry: 5s', 'unknown key `evry`: did you mean `every`?'],
      ['    timeout: 5', '`5` has no unit: write `5s`'],
      ['    memory: 64', '`64` has no unit: write `64M`'],
      ['    command: date'],
      ['    command: uptime', 'duplicate key `command`, first on line 8'],
      ['    on_failure: alrt', 'unknown job `alrt`: did you mean `alert`?'],
      ['    overlap: queu', 'did you mean `queue`?'],
      ['  b:'],
      ['    cron: 0 24 * * *', 'the cron hour `24` is out of range: use 0-23'],
      ['    file: missing.js', 'missing.js (No such file or directory)'],
      ['    on_failure: alert'],
      ['    env: {A: "${PHASED_UNSET}"}', 'the variable PHASED_UNSET is not set'],
      ['  alert:'],
      ['    on_recovery: b', '`on_recovery` makes a cycle (`b` <- `alert` <- `b`)'],
      ['    script: |'],
      ['      import fs from "node:fs";'],
      ['      await fetch(job.env.URL);'],
      ['      const = 1;', 'SyntaxError'],
      ['      done();'],
      ['  c: {every: 1m}', 'job `c` has nothing to do'],
      ['  d: {file: bad.js}', 'bad.js:2: SyntaxError'],
      ['  e: {command: date, http: "https://a.test"}', 'has both `command` and `http`'],
      ['  f: {http: {url: "example.com"}}', 'is not an HTTP URL'],
      ['  g: {http: {url: "http://a.test", cert_valid_for: 1d}}', 'needs a certificate'],
      ['  h: {http: {url: "http://a.test", expect: 20}}', 'is not an HTTP status'],
      ['  i: {http: {url: "http://a.test", headers: {A: "b\\nc"}}}', 'has a line break'],
      ['  j: {command: date, webhook: {token: ""}}', '`token` is empty'],
      ['  k: {command: date, every: 0s}', 'too short'],
      ['  l: {command: date, every: 1s, restart: always}', 'would never wait'],
      ['  m: {script: "0", mode: node, click: a}', 'need browser mode'],
      ['  n: {http: "http://a.test", env: {A: b}}', '`env` is for a process, and `http` jobs have none'],
      ['  o: {command: date, mode: node}', '`mode` is for JavaScript, and `command` jobs run none'],
    ];
    const { status, stdout, stderr } = await check(t, lines.map(([line]) => line).join('\n'), {
      files: { 'bad.js': 'f();\nf(;\n' },
    });
    assert.deepEqual([status, stdout], [2, '']);
    const reports = [...stderr.matchAll(/^jobs\.yaml:(\d+): (.*)\n *\1 \| (.*)\n/gm)];
    assert.deepEqual(
      reports.map((report) => [Number(report[1]), report[3]]),
      lines.flatMap(([line, said], i) => (said ? [[i + 1, line]] : [])),
      stderr,
    );
    for (const [, line, message] of reports) assert.ok(message.includes(lines[line - 1][1]), message);
  });

  const broken = {
    'a tab': ['jobs:\n  a:\n\tevery: 1s\n', /:3: a tab is used to indent/],
    'a tab after spaces': ['jobs:\n  a:\n    every: 1s\n  \tcommand: date\n', /:4: a tab is used to indent/],
    'a bare star': ['jobs:\n  a:\n    cron: */5 * * * *\n', /:3: .*begins with `\*` in quotes/],
    'a bare @': ['jobs:\n  a:\n    cron: @daily\n', /:3: .*begins with `@`/],
    'a colon in a value': ['jobs:\n  a:\n    script: f({a: 1})\n', /:3: .*put the value in quotes/],
    'a selector read as a comment': [
      'jobs:\n  a:\n    script: f()\n    click: #save\n',
      /:4: .*in quotes if it begins with `#`/,
    ],
    'a tag': ['jobs:\n  a:\n    command: ! false\n', /:3: .*begins with `!`/],
    'Latin-1': [Buffer.from('jobs:\n  a:\n    command: echo é a\n', 'latin1'), /:3: .*save the file as UTF-8/],
    'a second document': ['jobs: {}\n---\njobs: {}\n', /:2: a config is one YAML document/],
    'a cycle of aliases': ['jobs: &a {b: *a}\n', /:1: .*makes a cycle/],
    'a no-break space': ['listen:\u00a09464\njobs: {}\n', /:1: .*\n.*\n.*has a no-break space/],
    'a Markdown fence': ['```yaml\njobs: {}\n```\n', /:1: this is Markdown's fence/],
    'a comment in JSON': ['// jobs\n{"jobs": {"a": {"command": "date"}}}\n', /:1: a comment begins with `#`/],
    'an empty file': ['', /:1: there are no jobs/],
  };
  for (const [name, [text, message]] of Object.entries(broken)) {
    it(`explains ${name}`, async (t) => {
      const { status, stderr } = await check(t, text);
      assert.equal(status, 2);
      assert.match(stderr, message);
    });
  }

  it('and run agree on which scripts of a page are JavaScript', async (t) => {
    const runs = ['', 'type=""', 'type=text/ecmascript', 'type=" TEXT/JavaScript "', 'type=text/javascript1.5'];
    runs.push('type=application/x-javascript', 'type=text/jscript', 'type=" Module"', 'type=module nomodule');
    const inert = ['type=text/plain', 'type=text/javascript1.6', 'type="text/javascript;a=b"', 'nomodule'];
    const elements = [...runs, ...inert].map((how) => (code) => `<script ${how}>${code}</script>`);
    elements.push((code) => `<math><script>${code}</script></math>`);
    const wanted = runs.map((_, i) => i);

    const page = elements.map((element, i) => element(`console.log(${i})`)).join('');
    const ran = await check(t, page, { name: 'page.html', command: 'run' });
    assert.deepEqual(ran.lines.map(Number), wanted);
    const jobs = elements.map((element, i) => `  j${i}: {script: "0", html: '${element('(')}'}\n`);
    const { stderr } = await check(t, `jobs:\n${jobs.join('')}`);
    assert.deepEqual(
      [...stderr.matchAll(/^jobs.yaml:(\d+): SyntaxError/gm)].map(([, line]) => line - 2),
      wanted,
    );
  });

  it('compiles the scripts that a page would run, and no others', async (t) => {
    const inert = ['type=importmap', 'type=text/template', 'nomodule', 'src=a.js'].map(
      (how) => `<script ${how}>(</script>`,
    );
    const hidden = ['template', 'noscript', 'textarea'].map((tag) => `<${tag}><script>(</script></${tag}>`);
    const files = {
      'good.html': [
        '<body>',
        ...inert,
        ...hidden,
        '<!-- <script>(</script> --><script type=module>await import("a")</script>',
      ].join(''),
      'latin.html': Buffer.from('<meta charset=latin1><script>let café</script>', 'latin1'),
      'bad.html': '<script>f()</script>\r\n<div><script>\r\nf();\r\nreturn\r\n</script>',
      'module.htm': '\n<script type=module>with (a);</script>',
    };
    const config = `jobs:
      a: {file: good.html}
      b: {file: latin.html}
      c: {file: bad.html}
      d: {script: f(), html: module.htm}
      e: {file: good.html, html: <p>}
      f:
        script: f()
        html: |
          <script>
          f(;
          </script>`;
    const { status, stderr } = await check(t, config, { files });
    assert.deepEqual(
      [status, ...stderr.match(/^jobs.*/gm).map((line) => line.replace(/\/.*\/|(?<=Error|bare script).*/g, ''))],
      [
        2,
        'jobs.yaml:4: bad.html:4: SyntaxError',
        'jobs.yaml:5: module.htm:2: SyntaxError',
        'jobs.yaml:6: `html` is for a bare script',
        'jobs.yaml:11: SyntaxError',
      ],
    );
  });

  it('lists next runs', async (t) => {
    const config =
      'timezone: Europe/Berlin\njobs:\n  a: {cron: 30 2 * * *, command: date}\n  b: {every: 12h, command: date}\n  c: {command: date}\n';
    assert.deepEqual(JSON.parse((await check(t, config, { args: [...FROM, '--next', '2', '--json'] })).stdout), {
      jobs: {
        a: { next: ['2027-03-28T03:00:00+02:00', '2027-03-29T02:30:00+02:00'] },
        b: { next: ['2027-03-27T13:00:00+01:00', '2027-03-28T01:00:00+01:00'] },
        c: { next: [] },
      },
    });
    assert.deepEqual((await check(t, config, { args: [...FROM, '--next=1'] })).lines, [
      'jobs.yaml is valid, with 3 jobs',
      'a: by cron',
      '  2027-03-28T03:00:00+02:00',
      'b: at its first start, then every 12h',
      '  2027-03-27T13:00:00+01:00',
      'c: starts with the daemon',
    ]);
  });

  it("takes the machine's time zone by default", async (t) => {
    const { stdout } = await check(t, 'jobs: {a: {cron: "@daily", command: date}}', {
      args: FROM,
      env: { TZ: 'Asia/Kolkata' },
    });
    assert.match(stdout, /2027-03-28T00:00:00\+05:30/);
  });

  it('runs nothing, and accepts what a script may hold', async (t) => {
    const jobs = {
      a: { script: '#!/usr/bin/env phased\nconsole.log("ran"); return' },
      b: { script: 'import a from "./absent.js"; export default await a' },
      c: { script: `${'['.repeat(3000)}${']'.repeat(3000)}` },
    };
    const files = { 'old.js': Buffer.from('console.log("é")', 'latin1') };
    const { status, stdout, stderr } = await check(t, JSON.stringify({ jobs: { ...jobs, d: { file: 'old.js' } } }), {
      files,
    });
    assert.deepEqual([status, stderr, stdout.includes('ran')], [0, '', false]);
  });
});

describe('ordinary files', together, () => {
  const plain =
    'jobs:\n  a:\n    every: 90s\n    env: {WHO: "wörld 😀"}\n    script: |\n      console.log(`hi\n      ${job.env.WHO}`.length, job.env.WHO)\n';
  const json = {
    jobs: {
      a: { every: '90s', env: { WHO: 'wörld 😀' }, script: 'console.log(`hi\n${job.env.WHO}`.length, job.env.WHO)' },
    },
  };
  const utf16 = Buffer.from(`\ufeff${plain.replaceAll('\n', '\r\n')}`, 'utf16le');
  const variants = {
    plain: [plain],
    'a BOM': [`\ufeff${plain}`],
    CRLF: [plain.replaceAll('\n', '\r\n')],
    'UTF-16': [utf16],
    'big-endian UTF-16': [Buffer.from(utf16).swap16()],
    'no final newline': [plain.trimEnd()],
    'document markers': [`---\n${plain}...\n---\n`],
    '.YML': [plain, 'JOBS.YML'],
    'spaces and accents in its path': [plain, 'mes tâches/à faire.yml'],
    'JSON with tabs': [JSON.stringify(json, null, '\t'), 'jobs.json'],
    'JSON in ASCII': [
      JSON.stringify(json).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, 0)}`),
      'jobs.json',
    ],
    'anchors and merges': [
      `base: &base {every: 1h, timeout: 1m}\nx-beat: &beat {every: 1m30s}\n${plain.replace('every: 90s', '<<: [*beat, *base]')}`,
    ],
    'a merge that is overridden': [
      `base: &base {every: 1h}\n${plain.replace('every: 90s', 'every: 1.5 min\n    <<: *base')}`,
    ],
  };
  for (const [title, [text, name]] of Object.entries(variants)) {
    it(`a config with ${title}`, async (t) => {
      const listed = await check(t, text, { name, args: [...FROM, '--next', '2', '--json'], env: { TZ: 'UTC' } });
      assert.equal(
        listed.stdout,
        '{"jobs": {"a": {"next": ["2027-03-27T12:00:00+00:00", "2027-03-27T12:01:30+00:00"]}}}\n',
        listed.stderr,
      );
      assert.deepEqual((await check(t, text, { name, command: 'run' })).lines, ['11 wörld 😀']);
    });
  }

  it('variables and an env_file', async (t) => {
    const vars =
      '\ufeff# a comment\r\n\r\nexport A = one two # another\r\nB="x\\"\r\ny\\n"\r\nC=\'$A #\'\r\nD=file\r\nE=\r\nF=a#b';
    const env = { V: '${A}|${B}|${C}|${D}|${E}|${E:-${F}}|${G:-{x}}|$${A}|$A' };
    const config = JSON.stringify({
      env_file: 'vars',
      jobs: { a: { env, script: 'console.log(JSON.stringify(job.env.V), "${A}")' } },
    });
    const { lines } = await check(t, config, { command: 'run', files: { vars }, env: { D: 'environment' } });
    assert.deepEqual(lines, [`${JSON.stringify('one two|x"\ny\n|$A #|environment||a#b|{x}|${A}|$A')} \${A}`]);

    const { stderr } = await check(t, 'env_file: vars\njobs: {}', { files: { vars: 'A=1\na secret\n' } });
    assert.match(stderr, /vars:2: write NAME=value/);
    assert.doesNotMatch(stderr, /secret/);
  });
});

describe('limits', together, () => {
  const laughs = Array.from({ length: 30 }, (_, i) => `x-${i + 1}: &a${i + 1} [*a${i}, *a${i}, *a${i}]`);
  const excesses = {
    'size limit of 16 MiB': `# ${'x'.repeat(17 << 20)}`,
    'nesting limit of 64': '['.repeat(1 << 20),
    'limit of 1000000 values': ['x-0: &a0 a', ...laughs].join('\n'),
    'values or 64 MiB': `x-a: &a ${'x'.repeat(1 << 20)}\nx-b: [${'*a,'.repeat(100)}]`,
    'variables expanded, the config is over the limit': `jobs: {a: {command: date, env: {A: "${'${BIG}'.repeat(1000)}"}}}`,
    'limit of 1000 mistakes': `jobs:\n${Array.from({ length: 20000 }, (_, i) => `  j${i}: {on_failure: k${i}}`).join('\n')}`,
  };
  for (const [limit, text] of Object.entries(excesses)) {
    it(`names the ${limit}, under a memory cap`, async (t) => {
      const cwd = folderWith(t, { 'jobs.yaml': text });
      const capped = `${sanitized ? '' : 'ulimit -v 262144; '}exec "$0" check jobs.yaml`;
      const { status, stderr } = await execute('sh', ['-c', capped, binary], {
        cwd,
        env: { BIG: 'x'.repeat(100_000) },
      });
      assert.deepEqual([status, stderr.includes(limit)], [2, true], stderr.slice(0, 500));
    });
  }
});
