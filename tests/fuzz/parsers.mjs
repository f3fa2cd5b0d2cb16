// ./dev fuzz parsers [NAME] [--seconds N]
//
// Runs libFuzzer, with AddressSanitizer and UBSan, on each target of parsers/ in turn. The seeds come from the
// project's examples and tests. What it learns, its log and its findings stay in build/fuzz/NAME/, and the
// input of a finding is tried again first at the next run.
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { serialize } from 'node:v8';
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { execute, root } from '../e2e/support.mjs';

const read = (file) => readFileSync(path.join(root, file), 'utf8');
const filesIn = (folder, pattern) =>
  readdirSync(path.join(root, folder))
    .filter((name) => pattern.test(name))
    .map((name) => read(`${folder}/${name}`));
const captures = (texts, pattern) => texts.flatMap((text) => [...text.matchAll(pattern)].map((match) => match.at(-1)));
const literalsOf = (file) =>
  captures([read(file)], /(["'])((?:(?!\1)[^\\\n]|\\.)*)\1/g).map((text) => text.replaceAll('\\n', '\n'));

/** A TZif file with one type, one change to it, and this rule. */
function zoneFile(rule) {
  const block = (timeSize) => {
    const bytes = Buffer.alloc(44 + timeSize + 1 + 6);
    bytes.write('TZif2');
    bytes[35] = bytes[39] = 1;
    return bytes;
  };
  return Buffer.concat([block(4), block(8), Buffer.from(`\n${rule}\n`)]);
}

const schema = JSON.parse(read('packaging/phased.schema.json'));

/** The schema's keys and words, at any depth. */
const wordsOf = (node) =>
  node && typeof node === 'object'
    ? [...Object.keys(node.properties ?? {}), ...(node.enum ?? []), ...Object.values(node).flatMap(wordsOf)]
    : [];

/** A value of each kind. The fuzzer's folder holds the files that some of them name. */
const VALUES = [
  ...['1m30s', '1.5G', '3', 'none', '"30 2 * * mon-fri"', '"@reboot"', '[2xx, 301-304]', '"[::1]:80"', 'Europe/Berlin'],
  ...['b', 'side', 'side.html', 'side.mjs', '"<script>f()</script>"', 'https://a.test/', '{A: "${A:-${B}}"}', '~'],
];
const SIDE_FILES = {
  side: 'export A="a\\n" # b\nB=secret value',
  'side.html': '<script>f(</script>',
  'side.mjs': 'await 0',
};

/** Each key, at its level of a sound config, with each of those values. */
function* configs() {
  const places = {
    'KEY\njobs: {}': schema,
    'listen: 1\nenv_file: side\njobs:\n  b: &b {command: date}\n  a:\n    KEY\n    script: f()': schema.definitions.job,
    'jobs:\n  a:\n    http:\n      KEY\n      <<: {url: "https://a.test"}': schema.definitions.request,
  };
  for (const [text, part] of Object.entries(places))
    for (const key of wordsOf(part)) for (const value of VALUES) yield text.replace('KEY', () => `${key}: ${value}`);
}

// libyaml is not instrumented, so the fuzzer cannot find its syntax by itself.
const YAML = [
  '\n  ',
  '\n    ',
  ': ',
  '- ',
  '|\n',
  '>\n',
  '&b ',
  '*b',
  '<<: ',
  '---\n',
  '!',
  '${',
  ':-',
  '$${',
  '\\ud83d\\ude00',
];
const CONFIG_WORDS = [...wordsOf(schema).map(String), ...VALUES, ...YAML];
const HTTP_WORDS = ['\r\n', 'Transfer-Encoding: chunked\r\n', 'Content-Length: 1\r\n', 'Connection: close\r\n'];
const dictionaries = {
  config: CONFIG_WORDS,
  includes: [...CONFIG_WORDS, '\f'],
  crontab: ['MAILTO=', 'MAILFROM=', 'CRON_TZ=', 'TZ=', 'HOME=', 'SHELL=', 'RANDOM_DELAY=', '* * * * * ', 'root ', '${'],
  http: HTTP_WORDS,
  listener: HTTP_WORDS,
};

/** An answer to one question, with one record whose name points at that of the question. */
function dnsAnswer([type, data]) {
  const head = `0000818000010001000000000161047465737400${type}0001c00c${type}00010000003c`;
  return Buffer.from(head + (data.length / 2).toString(16).padStart(4, '0') + data, 'hex');
}

const RECORDS = {
  '0001': '7f000001',
  '0006': `c00cc00c${'00'.repeat(20)}`,
  '000f': '000ac00c',
  '0010': '0161026263',
  '001c': '00'.repeat(16),
  '0021': '000100020003c00c',
  '0023': '00010002015300016100',
  '0101': '000569737375656162',
};

const HEADS = [
  'POST /a?b HTTP/1.1\r\nHost: a\r\nExpect: 100-continue',
  'GET / HTTP/1.1\r\nConnection: upgrade\r\nUpgrade: a',
  'HTTP/1.1 200 OK\r\nA:\tb ',
];
const BODIES = [
  '\r\n',
  'Content-Length: 2\r\n\r\nab',
  'Transfer-Encoding: chunked\r\n\r\n2;a="b"\r\nab\r\n0\r\nA: b\r\n\r\n',
];
const TARGETS = [
  ...['/', '/status', '/metrics', '/api/overview?find=a', '/api/job?job=b', '/trace?job=a&token=1.a'].map(
    (to) => `GET ${to}`,
  ),
  ...['/hooks/hook', '/ping/beat', '/ping/beat/fail', '/action/run?job=a', '/action/sign-in'].map((to) => `POST ${to}`),
];
const CREDENTIALS = [
  'Authorization: Bearer whsec_c2VjcmV0\r\nIdempotency-Key: a',
  'Stripe-Signature: t=1,v1=ab',
  'webhook-id: a\r\nwebhook-timestamp: 1\r\nwebhook-signature: v1,YQ== v1,Yg==',
  'X-Hub-Signature-256: sha256=ab',
  'Phased-Token: 4102444800.ab',
];
const CODINGS = [
  ['gzip', gzipSync],
  ['deflate', deflateSync],
  ['deflate', deflateRawSync],
  ['br', brotliCompressSync],
  [
    'zstd',
    (bytes) => Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0, 1 | (bytes.length << 3), bytes.length >> 5, 0, ...bytes]),
  ],
];
const pairsOf = (firsts, seconds) => firsts.flatMap((first) => seconds.map((second) => [first, second]));
const docsBlocks = (language) =>
  captures(filesIn('docs', /\.md$/), new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, 'gm'));

const seeds = {
  config: () => [
    ...filesIn('examples', /\.yaml$/),
    ...docsBlocks('yaml'),
    ...literalsOf('tests/e2e/daemon/check.test.mjs'),
    ...configs(),
  ],
  durations: () => literalsOf('tests/unit/test_duration.c'),
  cron: () => literalsOf('tests/unit/test_cron.c'),
  zones: () => literalsOf('tests/unit/test_zone.c').flatMap((rule) => [rule, zoneFile(rule)]),
  selectors: () => captures(filesIn('tests/scripts/web', /\.(js|html)$/), /'([^'\n]*)'/g),
  schedules: () => captures(filesIn('docs', /\.md$/), /--schedule (\w+)/g),
  control: () =>
    ['status', 'table', 'reload', 'run', 'pause', 'resume', 'restart', 'kill'].flatMap((command) =>
      [{}, { job: 'a' }, { job: 'b', args: ['--trace'] }].map((more) => JSON.stringify({ command, ...more })),
    ),
  clone: () => [],
  crontab: () => [read('examples/crontab'), ...literalsOf('tests/e2e/daemon/crontab.test.mjs')],
  includes: () =>
    [...docsBlocks('yaml'), ...literalsOf('tests/e2e/daemon/include.test.mjs')].map((text) => `${text}\f${text}`),
  shell: () => [...docsBlocks('sh'), ...literalsOf('tests/e2e/daemon/variables.test.mjs')],
  json: () =>
    pairsOf(['a.b[0]', 'a.b.length', 'c.d'], ['>= 1', '!= x', 'null']).map(
      (pair) => `${pair.join('\n')}\n{"a":{"b":[1e3]},"c.d":"x"}`,
    ),
  listener: () =>
    pairsOf(TARGETS, CREDENTIALS).map(
      ([target, fields]) =>
        `${target} HTTP/1.1\r\nHost: localhost\r\n${fields}\r\n${BODIES[+target.startsWith('POST')]}`,
    ),
  http: () => pairsOf(HEADS, BODIES).map((parts) => parts.join('\r\n').repeat(2)),
  codings: () =>
    pairsOf([['identity', Buffer.from], ...CODINGS], CODINGS).map(([[first, inner], [second, outer]]) =>
      Buffer.concat([Buffer.from(`${first}, ${second}\0`), outer(inner('a body, a body'))]),
    ),
  dns: () => Object.entries(RECORDS).map(dnsAnswer),
  websocket: () => [
    ...['810161', '0101c38001a9', '89008a0161', '827e00016188020fa0'].map((hex) => Buffer.from(hex, 'hex')),
    'HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: a\r\n\r\n',
  ],
  url: () =>
    captures(filesIn('tests/scripts/url', /\.js$/), /'([^'\n]*)'/g).flatMap((text) => [
      text,
      `${text}\nhttp://a/b\n${text}`,
    ]),
  deserialize: () =>
    [
      { a: [1, 0.5, 'é€', null], b: Object.assign(Array(9), { 3: -2n }) },
      new Map([[new Date(0), new Set([/a/gi, Object(1), Object('a')])]]),
      new RangeError('a', { cause: [Buffer.from('a'), new Int16Array(2), new ArrayBuffer(2, { maxByteLength: 4 })] }),
    ].map(serialize),
  mappings: () => ['CAAA,EAAE;;GACgBF,', 'AAAAA,g;+/////D'],
  markup: () => [...filesIn('examples', /\.html$/), '<dialog><search><x-a><main></x-a><svg><a/></svg><table><td>'],
  names: () => [
    ...['text/html; a="b\\"c"', 'de-Latn-DE-1996-u-co-phonebk-t-en-x-a', '-1.5e3', 'bcher-kva', '[::1]:80'],
    ...['**/{a,b{1..3}}/@(a|!(b))[[:alpha:]x-z]?', '\x1b[1;5A\x1bOP\x1b[200~'],
  ],
};

const { values, positionals } = parseArgs({
  options: { seconds: { type: 'string', default: '45' } },
  allowPositionals: true,
});
const [build, ...names] = positionals;
if (!/^[1-9]\d*$/.test(values.seconds) || !names.every((name) => Object.hasOwn(seeds, name))) {
  console.error(`usage: ./dev fuzz parsers [${Object.keys(seeds).join('|')}] [--seconds N]`);
  process.exit(2);
}

for (const name of names.length ? names : Object.keys(seeds)) {
  const cwd = path.join(build, name);
  const corpus = path.join(cwd, 'corpus');
  mkdirSync(corpus, { recursive: true });
  [...new Set(seeds[name]())].forEach((seed, index) => writeFileSync(path.join(corpus, `seed-${index}`), seed));
  for (const file of readdirSync(cwd).filter((entry) => entry.startsWith('finding-')))
    renameSync(path.join(cwd, file), path.join(corpus, file));

  const flags = [
    `max_total_time=${values.seconds}`,
    'max_len=2048',
    'timeout=20',
    'print_final_stats=1',
    'artifact_prefix=finding-',
    `close_fd_mask=${name === 'crontab' ? 2 : 0}`,
  ];
  if (dictionaries[name]) {
    const entry = (word) => `"${Buffer.from(word).toString('hex').replace(/../g, '\\x$&')}"\n`;
    writeFileSync(path.join(cwd, 'words'), [...new Set(dictionaries[name])].map(entry).join(''));
    flags.push('dict=words');
  }
  for (const [file, text] of Object.entries(SIDE_FILES)) writeFileSync(path.join(cwd, file), text);
  const start = performance.now();
  const { status, stderr } = await execute(
    path.join(build, 'fuzz_parsers'),
    [...flags.map((flag) => `-${flag}`), corpus],
    {
      cwd,
      timeout: (Number(values.seconds) + 120) * 1000,
      env: { PARSER: name, PARSER_SCRIPT: path.join(root, `tests/fuzz/parsers/${name}.js`) },
    },
  );
  const seconds = Math.round((performance.now() - start) / 1000);
  const executions = /number_of_executed_units: (\d+)/.exec(stderr)?.[1] ?? 0;
  const edges = [...stderr.matchAll(/ cov: (\d+)/g)].at(-1)?.[1] ?? 0;
  const log = path.join(cwd, 'fuzzer.log');
  writeFileSync(log, stderr);
  console.log(
    `${name}: ${seconds} s, ${executions} executions, ${edges} edges, ${status === 0 ? 'no finding' : `a finding: see ${log}`}`,
  );
  if (status !== 0) process.exitCode = 1;
}
