# phased 0.1.0 served this config and wrote the two folders beside it. It was stopped by `ctl stop` for one, and
# by SIGKILL for the other.
listen: 127.0.0.1:0
state: state
grace: none
jobs:
  poll:
    cron: 0 0 29 2 *
    script: |
      console.log(JSON.stringify(job.state));
      job.state = {n: (job.state.n ?? 0) + 1, odd: ['\0\ud800é', 2 ** 64], padding: 'x'.repeat(30000)};
  weekly:
    every: 5200w
    command: echo >>weekly
  site:
    cron: 0 0 29 2 *
    command: echo no route >&2; exit 3
    on_failure: alert
  alert:
    command: test -e go && cat >>alerts
  hook:
    webhook: {token: a-token}
    command: until [ -e go ]; do sleep 0.02; done; cat >>hooks
