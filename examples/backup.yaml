# A nightly backup that keeps two weeks of archives.
#
#   SOURCE=/srv/data TARGET=/srv/backups phased serve examples/backup.yaml
timezone: Europe/Berlin

jobs:
  backup:
    cron: 30 2 * * * # once a night, also when the clocks change
    missed: run # if the machine was off or asleep at 02:30, or a restart cut the backup short
    enabled: ${ENABLED:-true}
    timeout: 2h
    on_failure: report
    on_recovery: report
    stop_timeout: 1m # from SIGTERM to SIGKILL
    env: {SOURCE: "${SOURCE}", TARGET: "${TARGET}"}
    command: |
      set -eu
      archive="$TARGET/backup-$(date +%F).tgz"
      mkdir -p "$TARGET"
      tar czf "$archive.part" -C "$SOURCE" .
      mv "$archive.part" "$archive"
      find "$TARGET" -maxdepth 1 -name 'backup-*.tgz' -mtime +14 -delete
      echo "wrote $(basename "$archive")"

  report:
    command: echo "$PHASED_EVENT_TEXT" # or pipe it to mail
