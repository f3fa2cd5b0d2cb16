// The man page and the completion keep up with --help.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { binary, phased, root } from '../support.mjs';
import { matches, shipped, succeed } from './support.mjs';

const commands = matches((await phased(['--help'])).stdout, /^ {2}([a-z]+) {2}/gm);
const help = {};
for (const command of commands) help[command] = (await phased([command, '--help'])).stdout;
const optionsOf = (command) => matches(help[command], /^ {2}(-\S+)/gm);
const requests = matches(help.ctl.split('Options:')[0], /^ {2}([a-z]+)/gm);

/** What bash offers for the last word. */
async function complete(...words) {
  const script = `. "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _phased "$1" "\${@: -1}" "\${@: -2:1}"; for word in "\${COMPREPLY[@]}"; do printf "%s\\n" "$word"; done`;
  return (await succeed('bash', ['-c', script, path.join(root, 'packaging/completion/phased'), binary, ...words]))
    .lines;
}

test('phased(1) has every command, and every option with the commands that take it', () => {
  const page = shipped('phased.1.in').replaceAll('\\-', '-');
  assert.ok(commands.includes('serve') && requests.includes('status'));
  assert.deepEqual(matches(page, /^\.TP\n\\fB([a-z]+)\\fR/gm), commands.flatMap((name) => (name === 'ctl' ? [name, ...requests] : name)));

  const expected = {};
  for (const command of commands) for (const option of optionsOf(command)) (expected[option] ??= []).push(command);
  const listed = [...page.matchAll(/^\.TP\n\\fB(-[-a-z]+)\\fR.* \((.*)\)$/gm)];
  assert.deepEqual(Object.fromEntries(listed.map(([, option, takers]) => [option, takers.split(', ')])), expected);
});

test('the completion offers every command and option', async () => {
  assert.deepEqual(await complete(''), [...commands, '--help', '--version']);
  for (const command of commands) assert.deepEqual(await complete(command, '-'), [...optionsOf(command), '--help']);
  assert.deepEqual(await complete('ctl', 'jobs.YML', ''), requests);
});

test('the completion offers values, and leaves the rest to file names', async () => {
  assert.deepEqual(await complete('run', '--mode', 'no'), ['node', 'node10']);
  assert.deepEqual(await complete('a.js', '--clock', '=', 'v'), ['virtual']);
  for (const words of [
    ['run', ''],
    ['ctl', ''],
    ['run', '--trace', ''],
    ['run', 'a.js', '--', '--m'],
  ])
    assert.deepEqual(await complete(...words), []);
});
