# The service: config, schedules, supervision, control socket and listener.
phased_SOURCES += \
	cli/check.c \
	cli/config.c \
	cli/ctl.c \
	cli/serve.c \
	daemon/agenda.c \
	daemon/alerts.c \
	daemon/buffer.c \
	daemon/config.c \
	daemon/config_http.c \
	daemon/config_job.c \
	daemon/config_links.c \
	daemon/config_place.c \
	daemon/control.c \
	daemon/control_client.c \
	daemon/cron_next.c \
	daemon/cron_parse.c \
	daemon/daemon.c \
	daemon/document.c \
	daemon/duration.c \
	daemon/event.c \
	daemon/execute_http.c \
	daemon/execute_process.c \
	daemon/execution.c \
	daemon/fields.c \
	daemon/job.c \
	daemon/job_program.c \
	daemon/launch.c \
	daemon/listener.c \
	daemon/log.c \
	daemon/loop_stats.c \
	daemon/mask.c \
	daemon/memory.c \
	daemon/metrics.c \
	daemon/mhd.c \
	daemon/mistakes.c \
	daemon/notify.c \
	daemon/once.c \
	daemon/problem.c \
	daemon/process.c \
	daemon/process_memory.c \
	daemon/queue.c \
	daemon/reload.c \
	daemon/run.c \
	daemon/schedule.c \
	daemon/spawn.c \
	daemon/state.c \
	daemon/state_file.c \
	daemon/status.c \
	daemon/status_table.c \
	daemon/store.c \
	daemon/syntax.c \
	daemon/table.c \
	daemon/text_file.c \
	daemon/timestamp.c \
	daemon/variables.c \
	daemon/webhook.c \
	daemon/yaml_errors.c \
	daemon/zone.c \
	daemon/zone_rule.c \
	js/shared/job-data.c

DAEMON_TEXT = daemon/buffer.c daemon/memory.c daemon/problem.c
DAEMON_ZONES = $(DAEMON_TEXT) daemon/suggest.c daemon/text_file.c daemon/timestamp.c \
	daemon/zone.c daemon/zone_rule.c

check_PROGRAMS += \
	tests/unit/test_cron \
	tests/unit/test_duration \
	tests/unit/test_mask \
	tests/unit/test_zone
tests_unit_test_cron_SOURCES = tests/unit/test_cron.c daemon/cron_next.c daemon/cron_parse.c \
	$(DAEMON_ZONES)
tests_unit_test_duration_SOURCES = tests/unit/test_duration.c daemon/duration.c daemon/problem.c
tests_unit_test_mask_SOURCES = tests/unit/test_mask.c daemon/mask.c $(DAEMON_TEXT)
tests_unit_test_zone_SOURCES = tests/unit/test_zone.c $(DAEMON_ZONES)
