phased_SOURCES += \
	cli/compare.c \
	cli/explore.c \
	cli/program.c \
	cli/replay.c \
	cli/sealed.c \
	inspect/compare/compare.c \
	inspect/compare/explain.c \
	inspect/compare/table.c \
	inspect/sealed/bounds.c \
	inspect/sealed/choices.c \
	inspect/sealed/effects.c \
	inspect/sealed/events.c \
	inspect/sealed/instants.c \
	inspect/sealed/mock.c \
	inspect/sealed/outside.c \
	inspect/sealed/requests.c \
	inspect/sealed/run.c \
	inspect/sealed/schedule.c \
	inspect/sealed/scratch.c \
	inspect/sealed/sockets.c \
	inspect/search/report.c \
	inspect/search/runner.c \
	inspect/search/search.c \
	inspect/session.c \
	inspect/stuck.c \
	inspect/time/turns.c \
	inspect/time/virtual.c \
	inspect/trace/chrome.c \
	inspect/trace/log.c \
	inspect/trace/names.c \
	inspect/trace/page.c \
	inspect/trace/place.c \
	inspect/trace/text.c \
	inspect/trace/trace.c \
	inspect/trace/tracker.c \
	inspect/trace/writer.c \
	inspect/transfers.c \
	inspect/viewer/embed.c
AM_CFLAGS += -Wa,-I$(srcdir)/inspect/viewer
inspect/viewer/embed.$(OBJEXT): $(wildcard $(srcdir)/inspect/viewer/*.js $(srcdir)/inspect/viewer/viewer.*)

EXTRA_PROGRAMS += bench/unobserved
bench_unobserved_SOURCES = $(phased_SOURCES) $(libphased_a_SOURCES)
nodist_bench_unobserved_SOURCES = bytecode.c
bench_unobserved_CPPFLAGS = $(AM_CPPFLAGS) -DPH_UNOBSERVED
bench_unobserved_LDFLAGS = $(phased_LDFLAGS)
bench_unobserved_LDADD = $(phased_LDADD)
