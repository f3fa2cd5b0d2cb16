AM_CPPFLAGS = -D_GNU_SOURCE -include config.h -include loop/private.h -I$(srcdir) -I$(srcdir)/include -isystem $(abs_builddir)/engine
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes
AM_LDFLAGS = -pthread -Wl,--as-needed
ARFLAGS = cr

# libphased

noinst_LIBRARIES = libphased.a
include_HEADERS = include/phased.h
libphased_a_SOURCES = \
	base/buffer.c \
	base/charset.c \
	base/digits.c \
	base/compression/brotli.c \
	base/compression/codec.c \
	base/compression/whole.c \
	base/compression/zlib.c \
	base/compression/zstd.c \
	base/escape.c \
	base/io.c \
	base/library.c \
	base/number_map.c \
	base/openssl.c \
	base/sha256.c \
	base/terminal.c \
	base/time/tzif.c \
	base/time/zone_rule.c \
	base/utf8.c \
	loop/clock.c \
	loop/create.c \
	loop/entropy.c \
	loop/files.c \
	loop/monitor.c \
	loop/loop.c \
	loop/poller.c \
	loop/pool.c \
	loop/signal.c \
	loop/spin.c \
	loop/timer_store.c \
	loop/wake.c \
	loop/world.c \
	net/dns/records.c \
	net/dns/resolver.c \
	net/http/client.c \
	net/http/curl.c \
	net/http/decoder.c \
	net/http/failure.c \
	net/http/handle.c \
	net/http/hangups.c \
	net/http/head.c \
	net/http/message.c \
	net/http/multi.c \
	net/http/network.c \
	net/http/progress.c \
	net/http/request.c \
	net/http/route.c \
	net/http/trust.c \
	net/stream/datagrams.c \
	net/stream/descriptors.c \
	net/stream/stream.c \
	net/stream/listener.c \
	net/stream/lookup.c \
	net/stream/sockets.c \
	net/url/host.c \
	net/url/idna.c \
	net/url/parse.c \
	net/url/percent.c \
	phases/check.c \
	phases/close.c \
	phases/drain.c \
	phases/mode_browser.c \
	phases/mode_node.c \
	phases/mode_node10.c \
	phases/modes.c \
	phases/pending.c \
	phases/poll.c \
	phases/prepare.c \
	phases/run.c \
	phases/timers.c \
	process/descendants.c \
	process/keeper.c \
	process/memory.c \
	process/orphans.c \
	process/proc_file.c \
	process/process.c \
	process/run.c \
	process/spawn.c \
	process/streams.c \
	process/tree.c
LIBPHASED = libphased.a -lev -ldl

# The program

bin_PROGRAMS = phased
phased_SOURCES = \
	cli/check.c \
	cli/compare.c \
	cli/config.c \
	cli/cron_command.c \
	cli/crontab.c \
	cli/ctl.c \
	cli/explore.c \
	cli/history.c \
	cli/import.c \
	cli/main.c \
	cli/node.c \
	cli/options.c \
	cli/play.c \
	cli/program.c \
	cli/replay.c \
	cli/run.c \
	cli/serve.c \
	cli/simulation.c \
	cli/yaml_text.c \
	daemon/config/alerting.c \
	daemon/config/channels.c \
	daemon/config/config.c \
	daemon/config/defaults.c \
	daemon/config/document.c \
	daemon/config/errors.c \
	daemon/config/fields.c \
	daemon/config/imports.c \
	daemon/config/include.c \
	daemon/config/job.c \
	daemon/config/links.c \
	daemon/config/load.c \
	daemon/config/location.c \
	daemon/config/process.c \
	daemon/config/secrets.c \
	daemon/config/shell.c \
	daemon/config/syntax.c \
	daemon/config/variables.c \
	daemon/config/yaml_errors.c \
	daemon/control/client.c \
	daemon/control/control.c \
	daemon/control/requests.c \
	daemon/daemon.c \
	daemon/http/credentials.c \
	daemon/history/entry.c \
	daemon/history/file.c \
	daemon/history/history.c \
	daemon/history/read.c \
	daemon/history/writer.c \
	daemon/http/dashboard/api.c \
	daemon/http/dashboard/details.c \
	daemon/http/dashboard/files.c \
	daemon/http/dashboard/json.c \
	daemon/http/dashboard/listing.c \
	daemon/http/dashboard/overview.c \
	daemon/http/dashboard/public.c \
	daemon/http/dashboard/reply.c \
	daemon/http/dashboard/trace.c \
	daemon/http/dashboard/view.c \
	daemon/http/listener.c \
	daemon/http/mhd.c \
	daemon/http/monitoring.c \
	daemon/http/ping.c \
	daemon/http/refusals.c \
	daemon/http/route.c \
	daemon/http/router.c \
	daemon/http/webhook.c \
	daemon/jobs/actions.c \
	daemon/jobs/calls.c \
	daemon/jobs/job.c \
	daemon/jobs/job_state.c \
	daemon/jobs/lock.c \
	daemon/jobs/notice.c \
	daemon/jobs/output.c \
	daemon/jobs/pings.c \
	daemon/jobs/queue.c \
	daemon/jobs/registry.c \
	daemon/jobs/retry.c \
	daemon/jobs/run.c \
	daemon/jobs/run_log.c \
	daemon/jobs/schedule.c \
	daemon/kinds/check.c \
	daemon/kinds/child.c \
	daemon/kinds/command.c \
	daemon/kinds/dns.c \
	daemon/kinds/dns_records.c \
	daemon/kinds/endpoint.c \
	daemon/kinds/event.c \
	daemon/kinds/execution.c \
	daemon/kinds/handover.c \
	daemon/kinds/heartbeat.c \
	daemon/kinds/http.c \
	daemon/kinds/http_config.c \
	daemon/kinds/http_json.c \
	daemon/kinds/http_report.c \
	daemon/kinds/http_search.c \
	daemon/kinds/kinds.c \
	daemon/kinds/launch.c \
	daemon/kinds/script.c \
	daemon/kinds/tcp.c \
	daemon/log/log.c \
	daemon/log/mask.c \
	daemon/notify/alerts.c \
	daemon/notify/letter.c \
	daemon/notify/mail.c \
	daemon/notify/maintenance.c \
	daemon/notify/message.c \
	daemon/notify/notifier.c \
	daemon/notify/outbox.c \
	daemon/notify/post.c \
	daemon/notify/services.c \
	daemon/once.c \
	daemon/reload.c \
	daemon/status/channels.c \
	daemon/status/loop_stats.c \
	daemon/status/metrics.c \
	daemon/status/status.c \
	daemon/status/table.c \
	daemon/store/change.c \
	daemon/store/database.c \
	daemon/store/deliveries.c \
	daemon/store/guest.c \
	daemon/store/import.c \
	daemon/store/rows.c \
	daemon/store/schema.c \
	daemon/store/sign_in.c \
	daemon/store/sqlite.c \
	daemon/store/state.c \
	daemon/store/store.c \
	daemon/systemd.c \
	daemon/time/cron_next.c \
	daemon/time/cron_parse.c \
	daemon/time/deadlines.c \
	daemon/time/duration.c \
	daemon/time/timestamp.c \
	daemon/time/zone.c \
	daemon/util/memory.c \
	daemon/util/problem.c \
	daemon/util/suggest.c \
	daemon/util/table.c \
	daemon/util/text_file.c \
	inspect/compare/compare.c \
	inspect/compare/explain.c \
	inspect/compare/history.c \
	inspect/compare/lines.c \
	inspect/compare/report.c \
	inspect/compare/rules.c \
	inspect/compare/verdict.c \
	inspect/explore/causes.c \
	inspect/explore/excerpts.c \
	inspect/explore/explain.c \
	inspect/explore/failures.c \
	inspect/explore/json.c \
	inspect/explore/junit.c \
	inspect/explore/outcome.c \
	inspect/explore/outcomes.c \
	inspect/explore/report.c \
	inspect/explore/search.c \
	inspect/explore/shrink.c \
	inspect/explore/tree.c \
	inspect/explore/visited.c \
	inspect/simulation/absences.c \
	inspect/simulation/bounds.c \
	inspect/simulation/candidates.c \
	inspect/simulation/choices.c \
	inspect/simulation/clock_readings.c \
	inspect/simulation/datagrams.c \
	inspect/simulation/clues.c \
	inspect/simulation/descriptions.c \
	inspect/simulation/disk_faults.c \
	inspect/simulation/endpoints.c \
	inspect/simulation/explorer.c \
	inspect/simulation/faults.c \
	inspect/simulation/file_calls.c \
	inspect/simulation/file_order.c \
	inspect/simulation/files.c \
	inspect/simulation/fork_point.c \
	inspect/simulation/fork_server.c \
	inspect/simulation/http.c \
	inspect/simulation/io_events.c \
	inspect/simulation/mock.c \
	inspect/simulation/monitors.c \
	inspect/simulation/origins.c \
	inspect/simulation/overlay.c \
	inspect/simulation/path_index.c \
	inspect/simulation/processes.c \
	inspect/simulation/reduction/file_uses.c \
	inspect/simulation/reduction/footprints.c \
	inspect/simulation/reduction/history.c \
	inspect/simulation/reduction/process_uses.c \
	inspect/simulation/reduction/races.c \
	inspect/simulation/reduction/socket_uses.c \
	inspect/simulation/reduction/states.c \
	inspect/simulation/reduction/steps.c \
	inspect/simulation/run.c \
	inspect/simulation/schedule.c \
	inspect/simulation/scheduler.c \
	inspect/simulation/short_runs.c \
	inspect/simulation/simulation.c \
	inspect/simulation/sockets.c \
	inspect/simulation/symbolic_time.c \
	inspect/simulation/threads.c \
	inspect/simulation/timer_order.c \
	inspect/simulation/timestamps.c \
	inspect/simulation/traffic.c \
	inspect/simulation/virtual_clock.c \
	inspect/simulation/whole_files.c \
	inspect/play/play.c \
	inspect/trace/calls.c \
	inspect/trace/chrome.c \
	inspect/trace/location.c \
	inspect/trace/log.c \
	inspect/trace/names.c \
	inspect/trace/page.c \
	inspect/trace/session.c \
	inspect/trace/stuck.c \
	inspect/trace/text.c \
	inspect/trace/trace.c \
	inspect/trace/tracker.c \
	inspect/trace/transfers.c \
	inspect/trace/writer.c \
	inspect/viewer/embed.c \
	js/engine/call_site.c \
	js/engine/runtime.c \
	js/engine/stack.c \
	js/format/inspect/print.c \
	js/format/inspect/reflect.c \
	js/format/inspect/template.c \
	js/format/inspect/text.c \
	js/host/async_wait.c \
	js/host/builtins.c \
	js/host/call.c \
	js/host/context.c \
	js/host/explorer.c \
	js/host/intl.c \
	js/host/jobs.c \
	js/host/lazy_properties.c \
	js/host/native.c \
	js/host/output.c \
	js/host/runtime.c \
	js/host/schedule.c \
	js/host/scheduled.c \
	js/host/shared_memory.c \
	js/host/stack.c \
	js/host/text.c \
	js/host/values.c \
	js/modules/bytecode.c \
	js/modules/cache.c \
	js/modules/cache_native.c \
	js/modules/native.c \
	js/modules/source_maps.c \
	js/modules/syntax.c \
	js/modules/tokens.c \
	js/modules/typescript/esbuild.c \
	js/modules/typescript/native.c \
	js/node/buffer/bytes.c \
	js/node/buffer/numbers.c \
	js/node/child_process/native.c \
	js/node/child_process/pipe.c \
	js/node/dns/native.c \
	js/node/dgram/native.c \
	js/node/fs/jobs.c \
	js/node/fs/monitor.c \
	js/node/fs/native.c \
	js/node/http/fields.c \
	js/node/http/native.c \
	js/node/http/parser.c \
	js/node/http/trace.c \
	js/node/modules/files.c \
	js/node/net/ip.c \
	js/node/net/native.c \
	js/node/net/values.c \
	js/node/os/native.c \
	js/node/path/normal.c \
	js/node/process/identity.c \
	js/node/process/flags.c \
	js/node/process/native.c \
	js/node/process/sources.c \
	js/node/timers/native.c \
	js/node/vm/native.c \
	js/node/v8/reader.c \
	js/node/v8/writer.c \
	js/program.c \
	js/web/dom/markup/gumbo.c \
	js/web/dom/markup/parse.c \
	js/web/dom/markup/serialize.c \
	js/web/dom/markup/tags.c \
	js/web/dom/selectors/match.c \
	js/web/dom/tree/change.c \
	js/web/dom/tree/dom.c \
	js/web/dom/tree/ids.c \
	js/web/dom/tree/list.c \
	js/web/dom/tree/node.c \
	js/web/dom/tree/observe.c \
	js/web/dom/tree/records.c \
	js/web/loop.c \
	js/web/page/script_kind.c \
	js/web/timers.c \
	js/web/window/native.c \
	js/webapi/clone/message.c \
	js/webapi/clone/read.c \
	js/webapi/clone/write.c \
	js/webapi/compression/job.c \
	js/webapi/compression/native.c \
	js/webapi/crypto/algorithms.c \
	js/webapi/crypto/argument.c \
	js/webapi/crypto/call.c \
	js/webapi/crypto/catalog.c \
	js/webapi/crypto/certificate.c \
	js/webapi/crypto/cipher.c \
	js/webapi/crypto/errors.c \
	js/webapi/crypto/hash.c \
	js/webapi/crypto/keys.c \
	js/webapi/crypto/library.c \
	js/webapi/crypto/native.c \
	js/webapi/crypto/numbers.c \
	js/webapi/encoding/codec.c \
	js/webapi/encoding/iconv.c \
	js/webapi/fetch/exchange.c \
	js/webapi/fetch/native.c \
	js/webapi/intl/dates.c \
	js/webapi/intl/icu.c \
	js/webapi/intl/locales.c \
	js/webapi/intl/native.c \
	js/webapi/intl/numbers.c \
	js/webapi/intl/text.c \
	js/webapi/job/native.c \
	js/webapi/messaging/activity.c \
	js/webapi/messaging/delivery.c \
	js/webapi/messaging/handle.c \
	js/webapi/messaging/port.c \
	js/webapi/messaging/thread.c \
	js/webapi/tls/arguments.c \
	js/webapi/tls/context.c \
	js/webapi/tls/details.c \
	js/webapi/tls/handshake.c \
	js/webapi/tls/libssl.c \
	js/webapi/tls/native.c \
	js/webapi/tls/session.c \
	js/webapi/url/native.c \
	js/webapi/url/record.c \
	js/webapi/websocket/native.c
nodist_phased_SOURCES = bytecode.c
phased_LDADD = $(LIBPHASED) $(ENGINE_OBJECTS) $(LLHTTP_LIBS) -lyaml -ljansson -lgumbo -lm
phased_LDFLAGS = $(AM_LDFLAGS) -Wl,--gc-sections $(PACK_RELOCATIONS)
phased_DEPENDENCIES = $(ENGINE_OBJECTS) $(LLHTTP_OBJECTS) libphased.a
$(phased_OBJECTS) $(embed_OBJECTS) $(fuzz_parsers_OBJECTS) $(bench_unobserved_OBJECTS): | engine.stamp

# Every module below js/ goes into the program as bytecode.

noinst_PROGRAMS = embed
embed_SOURCES = js/host/embed.c
embed_LDADD = $(ENGINE_OBJECTS) -lm
embed_DEPENDENCIES = $(ENGINE_OBJECTS)

# Those that nearly every script loads lie together, because the kernel maps a file 64 KiB at a time.
FIRST_MODULES = $(addprefix $(srcdir)/js/, \
	format/console/global.js format/console/hooks.js format/console/methods.js host/lazy.js \
	node/globals.js node/lib/console.js node/main.js node/modules/commonjs.js node/modules/entry.js \
	node/modules/packages.js node/process/entry.js node/process/lifecycle.js \
	webapi/globals.js webapi/streams/classes.js)
JS_MODULES := $(FIRST_MODULES) $(filter-out $(FIRST_MODULES),$(sort $(shell find $(srcdir)/js -name '*.js')))
bytecode.c: embed$(EXEEXT) $(JS_MODULES) $(sort $(dir $(JS_MODULES)))
	$(AM_V_GEN)./embed $(srcdir)/js $(JS_MODULES) >$@.tmp && mv $@.tmp $@
CLEANFILES = bytecode.c

# The files of the trace page, the playground and the dashboard go in through the assembler.

AM_CFLAGS += -Wa,-I$(srcdir),-I$(srcdir)/inspect/viewer,-I$(srcdir)/daemon/http
daemon/http/dashboard/files.$(OBJEXT): $(wildcard $(srcdir)/daemon/http/dashboard/page/*)
inspect/play/play.$(OBJEXT): $(wildcard $(addprefix $(srcdir)/,inspect/play/*.js inspect/play/page/* examples/*.js examples/guide/*))
inspect/viewer/embed.$(OBJEXT): $(wildcard $(srcdir)/inspect/viewer/*.js $(srcdir)/inspect/viewer/viewer.*)

# Tests

LDADD = $(LIBPHASED) -lcmocka
check_PROGRAMS = \
	examples/embed \
	examples/embed-libev \
	tests/e2e/fetch/probe \
	tests/unit/test_allocation \
	tests/unit/test_allocation_io \
	tests/unit/test_base \
	tests/unit/test_cron \
	tests/unit/test_duration \
	tests/unit/test_embedding \
	tests/unit/test_engine \
	tests/unit/test_files \
	tests/unit/test_http \
	tests/unit/test_http_head \
	tests/unit/test_http_transport \
	tests/unit/test_job_state \
	tests/unit/test_mask \
	tests/unit/test_modes \
	tests/unit/test_phases \
	tests/unit/test_process \
	tests/unit/test_reentry \
	tests/unit/test_seams \
	tests/unit/test_tcp \
	tests/unit/test_threads \
	tests/unit/test_timer_store \
	tests/unit/test_zone

tests_unit_test_phases_SOURCES = tests/unit/test_phases.c tests/unit/loop_fixture.c
tests_unit_test_modes_SOURCES = tests/unit/test_modes.c tests/unit/loop_fixture.c
tests_unit_test_threads_SOURCES = tests/unit/test_threads.c tests/unit/loop_fixture.c
tests_unit_test_embedding_SOURCES = tests/unit/test_embedding.c tests/unit/loop_fixture.c
tests_unit_test_seams_SOURCES = tests/unit/test_seams.c tests/unit/loop_fixture.c
tests_unit_test_timer_store_SOURCES = tests/unit/test_timer_store.c tests/unit/loop_fixture.c
tests_unit_test_process_SOURCES = tests/unit/test_process.c tests/unit/loop_fixture.c
tests_unit_test_reentry_SOURCES = tests/unit/test_reentry.c tests/unit/loop_fixture.c
examples_embed_LDADD = $(LIBPHASED)
examples_embed_libev_LDADD = $(LIBPHASED)

FAILING_ALLOCATOR = \
	-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free \
	-Wl,--wrap=strdup,--wrap=strndup,--wrap=open_memstream

tests_unit_test_allocation_SOURCES = tests/unit/test_allocation.c tests/unit/failing_allocator.c \
	tests/unit/loop_fixture.c
tests_unit_test_allocation_LDFLAGS = $(AM_LDFLAGS) $(FAILING_ALLOCATOR)
tests_unit_test_allocation_io_SOURCES = tests/unit/test_allocation_io.c \
	tests/unit/failing_allocator.c tests/unit/http_peer.c tests/unit/http_tally.c
tests_unit_test_allocation_io_LDFLAGS = $(AM_LDFLAGS) $(FAILING_ALLOCATOR)

tests_unit_test_http_SOURCES = tests/unit/test_http.c tests/unit/http_peer.c tests/unit/http_tally.c
# libcurl must find the test's own getaddrinfo().
tests_unit_test_http_LDFLAGS = $(AM_LDFLAGS) -rdynamic
tests_unit_test_http_transport_SOURCES = tests/unit/test_http_transport.c tests/unit/http_tally.c

tests_unit_test_engine_SOURCES = tests/unit/test_engine.c js/engine/call_site.c js/engine/runtime.c js/engine/stack.c
tests_unit_test_engine_LDADD = $(ENGINE_OBJECTS) -lcmocka -lm
tests_unit_test_engine_DEPENDENCIES = $(ENGINE_OBJECTS)
$(tests_unit_test_engine_OBJECTS): | engine.stamp

tests_unit_test_tcp_SOURCES = tests/unit/test_tcp.c tests/unit/loop_fixture.c

DAEMON_TEXT = daemon/util/memory.c daemon/util/problem.c
DAEMON_ZONES = $(DAEMON_TEXT) daemon/util/suggest.c daemon/util/text_file.c daemon/time/timestamp.c \
	daemon/time/zone.c

tests_unit_test_cron_SOURCES = tests/unit/test_cron.c daemon/time/cron_next.c daemon/time/cron_parse.c \
	$(DAEMON_ZONES)
tests_unit_test_duration_SOURCES = tests/unit/test_duration.c daemon/time/duration.c daemon/util/problem.c
tests_unit_test_job_state_SOURCES = tests/unit/test_job_state.c daemon/jobs/job_state.c \
	daemon/util/table.c $(DAEMON_TEXT)
tests_unit_test_job_state_LDADD = $(LDADD) -ljansson
tests_unit_test_mask_SOURCES = tests/unit/test_mask.c daemon/log/mask.c $(DAEMON_TEXT)
tests_unit_test_zone_SOURCES = tests/unit/test_zone.c $(DAEMON_ZONES)

check-local: all
if HAVE_NODE
	$(NODE) $(srcdir)/tests/run.mjs .
else
	for test in $(filter tests/unit/%,$(check_PROGRAMS)); do ./$$test || exit; done
	@echo 'Node.js is missing, so the end-to-end tests did not run.'
endif

# Benchmarks and fuzzers, which ./dev builds on demand. It says where LIBUV is.

EXTRA_PROGRAMS = bench/core/http bench/core/libuv bench/core/phased bench/measure bench/unobserved fuzz_parsers
bench_measure_LDADD =
bench_core_http_LDADD = $(LIBPHASED)
bench_core_phased_SOURCES = bench/core/main.c bench/core/phased.c
bench_core_phased_LDADD = $(LIBPHASED)
bench_core_libuv_SOURCES = bench/core/main.c bench/core/libuv.c
bench_core_libuv_CPPFLAGS = $(AM_CPPFLAGS) -isystem $(LIBUV)/include
bench_core_libuv_LDFLAGS = $(AM_LDFLAGS) -L$(LIBUV)/lib -Wl,-rpath,$(LIBUV)/lib
bench_core_libuv_LDADD = -luv
bench_unobserved_SOURCES = $(phased_SOURCES) $(libphased_a_SOURCES)
nodist_bench_unobserved_SOURCES = bytecode.c
bench_unobserved_CPPFLAGS = $(AM_CPPFLAGS) -DPH_UNOBSERVED
bench_unobserved_CFLAGS = $(libphased_a_CFLAGS)
bench_unobserved_DEPENDENCIES = $(phased_DEPENDENCIES)
bench_unobserved_LDADD = $(phased_LDADD)

# The parsers under libFuzzer, for ./dev fuzz parsers: the program's objects, with a fuzzer in place of main().
fuzz_parsers_SOURCES = \
	tests/fuzz/parsers/daemon.c \
	tests/fuzz/parsers/engine.c \
	tests/fuzz/parsers/entry.c \
	tests/fuzz/parsers/imports.c \
	tests/fuzz/parsers/network.c \
	tests/fuzz/parsers/text.c
FUZZED_OBJECTS = $(filter-out cli/main.%,$(phased_OBJECTS))
fuzz_parsers_DEPENDENCIES = $(FUZZED_OBJECTS) $(phased_DEPENDENCIES)
fuzz_parsers_LDFLAGS = $(AM_LDFLAGS) -fsanitize=fuzzer
fuzz_parsers_LDADD = $(FUZZED_OBJECTS) $(phased_LDADD)

# For ./dev, and for releases

.PHONY: programs print-flags
programs: all
	$(MAKE) $(check_PROGRAMS)
print-flags: engine.stamp
	@echo $(DEFS) -I$(abs_builddir) $(AM_CPPFLAGS) $(AM_CFLAGS)

EXTRA_DIST = dev eslint.config.mjs package.json package-lock.json
dist-hook:
	cd $(srcdir) && find base bench cli daemon docs examples inspect js loop net packaging phases process tests \
		-type f ! -name '*.[oa]' ! -name '.dirstamp' ! -path '*/.deps/*' \
		-exec cp --parents -t $(abspath $(distdir)) {} +

include js/engine/engine.mk
include js/node/http/llhttp.mk
include packaging/install.mk
