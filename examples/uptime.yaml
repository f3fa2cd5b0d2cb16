# An uptime monitor that posts to a chat hook when a site goes down, and when it is back.
#
#   SITE=https://example.com ALERT_URL=https://chat.example.com/hooks/... phased serve examples/uptime.yaml
x-check: &check
  every: ${EVERY:-30s}
  fail_after: 3
  on_failure: alert
  on_recovery: alert

jobs:
  home:
    <<: *check
    http: {url: "${SITE}/", timeout: 5s}

  api:
    <<: *check
    http:
      url: "${SITE}/health"
      timeout: 5s
      expect: 200
      # This may be part of a word, so a bare `ok` would match "broken" too.
      contains: '"status":"ok"'
      # For an https:// site, this warns of a certificate that is running out.
      # cert_valid_for: 14d

  # If the hook is down too, this is retried until it gets through.
  alert:
    env: {HOOK: "${ALERT_URL}"}
    timeout: 30s
    script: |
      const reply = await fetch(job.env.HOOK, {
        method: 'POST',
        headers: {'content-type': 'application/json'},
        body: JSON.stringify({text: job.event.text}),
      });
      if (!reply.ok) throw new Error(`the hook answered ${reply.status}`);
