// ./dev fuzz parsers [NAME] [--seconds N]
//
// Runs libFuzzer, with AddressSanitizer and UBSan, on each target of parsers/ in turn. The seeds come from the
// project's examples and tests. What it learns, its log and its findings stay in build/fuzz/NAME/, and the
// input of a finding is tried again first at the next run.
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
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
const dictionaries = { config: [...wordsOf(schema).map(String), ...VALUES, ...YAML] };

const seeds = {
  config: () => [
    ...filesIn('examples', /\.yaml$/),
    ...captures(filesIn('docs', /\.md$/), /^```yaml\n([^]*?)^```/gm),
    ...literalsOf('tests/e2e/daemon/check.test.mjs'),
    ...configs(),
  ],
  durations: () => literalsOf('tests/unit/test_duration.c'),
  cron: () => literalsOf('tests/unit/test_cron.c'),
  zones: () => literalsOf('tests/unit/test_zone.c').flatMap((rule) => [rule, zoneFile(rule)]),
  selectors: () => captures(filesIn('tests/scripts/web', /\.(js|html)$/), /'([^'\n]*)'/g),
  schedules: () => captures(filesIn('docs', /\.md$/), /--schedule (\w+)/g),
  control: () =>
    ['status', 'table', 'reload', 'run'].flatMap((command) =>
      [{}, { job: 'a' }, { job: 'b', args: ['--trace'] }].map((more) => JSON.stringify({ command, ...more })),
    ),
  clone: () => [],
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
