# Tells Slack when a site goes down, and also sends an e-mail when the nightly backup fails.
#
#   SITE=https://example.com SLACK_URL=https://hooks.slack.com/services/... \
#     SMTP_URL=smtps://USER:PASSWORD@mail.example.com phased serve examples/notify.yaml
channels:
  chat: {slack: "${SLACK_URL}"}
  mail:
    email: {smtp: "${SMTP_URL:-smtp://localhost}", from: phased@example.com, to: [ops@example.com]}

defaults:
  notify: [chat]
  remind: 4h

jobs:
  home:
    every: ${EVERY:-30s}
    http: {url: "${SITE}/", timeout: 5s}
    fail_after: 3
    # The site is upgraded on Sunday nights.
    maintenance: [{cron: 0 3 * * sun, for: 1h}]

  backup:
    cron: 30 2 * * *
    command: tar czf backup.tgz data
    notify: [chat, mail]
