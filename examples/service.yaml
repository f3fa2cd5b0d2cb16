# A service that needs no network: it watches itself.
#
#   phased serve examples/service.yaml
#   phased ctl examples/service.yaml status
listen: 127.0.0.1:${PORT:-9464}

jobs:
  health:
    every: 5s
    http: {url: "http://127.0.0.1:${PORT:-9464}/healthz", expect: 200}
    on_failure: alert
    on_recovery: alert

  probe:
    every: 10s
    env: {URL: "http://127.0.0.1:${PORT:-9464}/healthz"}
    script: |
      const reply = await fetch(job.env.URL);
      job.state.probes = (job.state.probes ?? 0) + 1;
      console.log(`probe ${job.state.probes}: /healthz answered ${reply.status} ${(await reply.text()).trim()}`);

  hello: # no trigger, so it starts with the daemon
    script: |
      setImmediate(() => console.log('4. an immediate, in the check phase'));
      Promise.resolve().then(() => console.log('3. a microtask'));
      process.nextTick(() => console.log('2. a tick'));
      console.log('1. the script');

  alert:
    script: console.log(job.event.text)
