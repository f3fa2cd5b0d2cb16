# One check of each kind, for an application, its database, its name and its nightly backup.
#
#   BACKUP_TOKEN=$(openssl rand -hex 16) SITE=https://example.com DATABASE=db.internal:5432 \
#     DOMAIN=example.com NAME_SERVER=192.0.2.53 phased serve examples/checks.yaml
listen: 127.0.0.1:${PORT:-9464}

defaults:
  every: 30s

jobs:
  api:
    http:
      url: "${SITE}/health"
      json: {status: ok, queue.depth: "< 100"}
      max_time: ${MAX_TIME:-2s}

  database:
    tcp: "${DATABASE}"

  mail:
    every: 5m
    dns: {name: "${DOMAIN}", type: MX, server: "${NAME_SERVER}"}

  # The backup ends with: curl -fsS "http://127.0.0.1:9464/ping/backup?token=$BACKUP_TOKEN"
  backup:
    heartbeat: {token: "${BACKUP_TOKEN}", within: 25h}
