// What ctl says of channels, and of services that have ended.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { assertExposition } from './exposition.mjs';
import { eventually, never, request, serve, Service, site, together } from './support.mjs';

describe('ctl', together, () => {
  it("shows each channel's undelivered messages and its latest error, as the metrics do", async (t) => {
    const answer = (code) => (_, response) => response.writeHead(code).end();
    const [dead, well] = await Promise.all([site(t, answer(500)), site(t)]);
    const job = { cron: never, command: 'exit 3', notify: ['dead', 'well'] };
    const service = await serve(t, {
      listen: '127.0.0.1:0',
      channels: { dead: { webhook: dead.url }, well: { webhook: well.url } },
      jobs: { a: job, b: job },
    });
    const channels = async () => (await service.status()).channels;
    const clear = { undelivered: 0, last_error: null };
    await service.ctl('run', 'a');
    await service.ctl('run', 'b');
    await service.logged(/notified well/, 2);
    await service.logged(/cannot notify dead/);
    // Only the next try is answered, so the other message never has this error.
    dead.answer = (...both) => {
      answer(503)(...both);
      dead.answer = (_, response) => (dead.held = response);
    };
    await service.logged(/cannot notify dead: .*503/);
    const now = await channels();
    assert.deepEqual([now.dead.undelivered, now.well], [2, clear]);
    assert.match(now.dead.last_error, /503/);
    assert.match((await service.ctl('status')).stdout, /\n\nCHANNEL +UNDELIVERED +LAST ERROR\ndead +2 .*503.*\nwell +0 +-\n$/);
    const { text } = await request(`${service.url}/metrics`);
    assertExposition(text);
    assert.match(text, /^(phased_channel_undelivered_messages)\{channel="dead"\} 2\n\1\{channel="well"\} 0$/m);

    await eventually(() => dead.held);
    dead.answer = answer(200);
    dead.held.end();
    await service.logged(/notified dead/, 2);
    assert.deepEqual(await channels(), { dead: clear, well: clear });
  });

  it('never meets a channel whose name would break a row or a label', async (t) => {
    const service = new Service(t, { channels: { 'a\tb': { webhook: 'http://localhost/' } }, jobs: {} });
    const { status, stderr } = await service.command('check');
    assert.equal(status, 2);
    assert.match(stderr, /rename this channel: a name has no control character/);
  });

  it('shows when a service in back-off starts again', async (t) => {
    const service = await serve(t, { timezone: 'UTC', jobs: { a: { command: 'exit 127' } } });
    const job = await service.job('a', ({ state, runs }) => state === 'backoff' && runs >= 4);
    const delay = Math.min(250 * 2 ** (job.runs - 1), 60_000);
    // Both times are cut to the second.
    assert.ok(Date.parse(job.next) >= Date.parse(job.last_run) + delay - 1000, JSON.stringify(job));
    assert.ok(Date.parse(job.next) <= Date.now() + delay, JSON.stringify(job));
    const row = await eventually(async () => (await service.ctl('status')).lines.find((line) => /backoff/.test(line)));
    assert.match(row, /s +[\d-]+ [\d:]+ +failed: exit status 127$/);
    await service.ctl('pause', 'a');
    assert.equal((await service.job('a')).next, null);
  });

  it("says that a running service's result is of its previous run, and says once that it was stopped", async (t) => {
    const command = '[ -e tried ] && exec sleep 1000; touch tried; exit 127';
    const service = await serve(t, { state: 'state', jobs: { a: { command } } });
    assert.equal((await service.job('a', ({ state, runs }) => state === 'running' && runs)).next, null);
    assert.match((await service.ctl('status')).lines[3], /^a +running\b.* previous run failed: exit status 127$/);
    await service.ctl('pause', 'a');
    assert.match((await service.ctl('status')).lines[3], / {2}failed: exit status 127$/);
    assert.match((await service.ctl('history')).stdout, / {2}stopped, because .*\n.* {2}failed: exit status 127\n$/);
  });
});
