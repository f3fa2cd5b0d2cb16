AM_CPPFLAGS = -D_GNU_SOURCE -include config.h -I$(srcdir) -I$(srcdir)/include $(QUICKJS_CFLAGS)
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes
AM_LDFLAGS = -pthread -Wl,--as-needed
ARFLAGS = cr

# libphased

noinst_LIBRARIES = libphased.a
include_HEADERS = include/phased.h
libphased_a_SOURCES = \
	loop/clock.c \
	loop/files.c \
	loop/loop.c \
	loop/poller.c \
	loop/pool.c \
	loop/signal.c \
	loop/timer_store.c \
	loop/wake.c \
	loop/world.c \
	phases/check.c \
	phases/close.c \
	phases/drain.c \
	phases/mode_browser.c \
	phases/mode_node.c \
	phases/mode_node10.c \
	phases/pending.c \
	phases/poll.c \
	phases/prepare.c \
	phases/run.c \
	phases/timers.c
LIBPHASED = libphased.a -lev -ldl

# The program

bin_PROGRAMS = phased
phased_SOURCES = \
	cli/main.c \
	cli/options.c \
	cli/run.c \
	daemon/suggest.c \
	js/host/builtins.c \
	js/host/host.c \
	js/host/jobs.c \
	js/host/native.c \
	js/host/output.c \
	js/host/schedule.c \
	js/host/scheduled.c \
	js/host/values.c \
	js/node/timers/native.c \
	js/program.c \
	js/web/timers.c
nodist_phased_SOURCES = bytecode.c
phased_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=gettimeofday
phased_LDADD = $(LIBPHASED) $(QUICKJS_LIBS) -lyaml -ljansson -lgumbo -lnettle -lm

# Every module below js/ goes into the program as bytecode.

noinst_PROGRAMS = embed
embed_SOURCES = js/host/embed.c
embed_LDADD = $(QUICKJS_LIBS) -lm

JS_MODULES := $(sort $(shell find $(srcdir)/js -name '*.js'))
bytecode.c: embed$(EXEEXT) $(JS_MODULES) $(sort $(dir $(JS_MODULES)))
	$(AM_V_GEN)./embed $(srcdir)/js $(JS_MODULES) >$@.tmp && mv $@.tmp $@
CLEANFILES = bytecode.c

# Tests

LDADD = $(LIBPHASED) -lcmocka
check_PROGRAMS =
EXTRA_PROGRAMS =

check-local: all
if HAVE_NODE
	$(NODE) $(srcdir)/tests/run.mjs .
else
	for test in $(filter tests/unit/%,$(check_PROGRAMS)); do ./$$test || exit; done
	@echo 'Node.js is missing, so the end-to-end tests did not run.'
endif

.PHONY: programs print-flags
programs: all
	$(MAKE) $(check_PROGRAMS)
print-flags:
	@echo $(DEFS) -I$(abs_builddir) $(AM_CPPFLAGS) $(AM_CFLAGS)

EXTRA_DIST = dev eslint.config.mjs package.json package-lock.json
dist-hook:
	cd $(srcdir) && find bench cli daemon docs examples inspect js loop net packaging phases tests \
		-type f ! -name '*.[oa]' ! -name '.dirstamp' ! -path '*/.deps/*' \
		-exec cp --parents -t $(abspath $(distdir)) {} +

include mk/core.mk
include mk/faults.mk
include mk/http.mk
include mk/library.mk
include mk/modules.mk
include mk/io.mk
include mk/workers.mk
include mk/browser.mk
include mk/daemon.mk
include mk/inspect.mk
include mk/packaging.mk
include mk/soak.mk
