// The config that is soaked. Jobs keep their ledgers beside it, off the disk that fills.
export const BEAT_MS = 500;
export const CRON_MS = 5000;
export const TOKEN = 'a-token-for-the-soak';

/** Only `changing`, and whether `passing` exists, depend on `version`. */
export function configFor(servers, version) {
  const failing = Object.entries(servers.bad).map(([name, url]) => [
    name,
    { every: '3s', http: { url, contains: 'well', timeout: '1s', retries: 1 } },
  ]);
  return {
    listen: '127.0.0.1:0',
    state: 'disk/state',
    log: { file: 'disk/log', format: 'json' },
    jobs: {
      ...Object.fromEntries(failing),
      beat: { every: `${BEAT_MS}ms`, http: `${servers.url}/beat` },
      flaky: { every: '1s', http: `${servers.url}/flaky`, on_failure: 'alert', on_recovery: 'alert' },
      alert: { command: 'echo "$PHASED_EVENT_TYPE" >>alerts' },
      counter: { cron: `*/${CRON_MS / 1000} * * * * *`, script: 'job.state.count = (job.state.count ?? 0) + 1' },
      hook: { webhook: { token: TOKEN }, command: 'cat >>hook' },
      victim: { restart: 'always', command: 'echo $$ >>victims; exec sleep 3600' },
      overdue: { every: '7s', timeout: '1s', command: 'seq 100; sleep 60 & wait' },
      fetcher: {
        every: '11s',
        script: `await (await fetch('${servers.bad.endless}', {signal: AbortSignal.timeout(500)})).text()`,
      },
      changing: { every: '2s', http: { url: servers.bad.drip, timeout: `${1500 + version}ms`, contains: 'well' } },
      ...(version % 2 && { passing: { command: 'exec sleep 3600' } }),
    },
  };
}
