# The loop's own tests, examples and benchmarks.

phased_SOURCES += js/host/memory.c

check_PROGRAMS += \
	tests/unit/test_phases \
	tests/unit/test_modes \
	tests/unit/test_threads \
	tests/unit/test_embedding \
	tests/unit/test_seams \
	tests/unit/test_timer_store \
	tests/unit/test_reentry \
	examples/embed \
	examples/embed-libev
tests_unit_test_phases_SOURCES = tests/unit/test_phases.c tests/unit/loop_fixture.c
tests_unit_test_modes_SOURCES = tests/unit/test_modes.c tests/unit/loop_fixture.c
tests_unit_test_threads_SOURCES = tests/unit/test_threads.c tests/unit/loop_fixture.c
tests_unit_test_embedding_SOURCES = tests/unit/test_embedding.c tests/unit/loop_fixture.c
tests_unit_test_seams_SOURCES = tests/unit/test_seams.c tests/unit/loop_fixture.c
tests_unit_test_timer_store_SOURCES = tests/unit/test_timer_store.c tests/unit/loop_fixture.c
tests_unit_test_reentry_SOURCES = tests/unit/test_reentry.c tests/unit/loop_fixture.c
examples_embed_LDADD = $(LIBPHASED)
examples_embed_libev_LDADD = $(LIBPHASED)

# ./dev bench builds these, and says where LIBUV is.
EXTRA_PROGRAMS += bench/measure bench/core/phased bench/core/libuv
bench_measure_LDADD =
bench_core_phased_SOURCES = bench/core/main.c bench/core/phased.c
bench_core_phased_LDADD = $(LIBPHASED)
bench_core_libuv_SOURCES = bench/core/main.c bench/core/libuv.c
bench_core_libuv_CPPFLAGS = $(AM_CPPFLAGS) -isystem $(LIBUV)/include
bench_core_libuv_LDFLAGS = $(AM_LDFLAGS) -L$(LIBUV)/lib -Wl,-rpath,$(LIBUV)/lib
bench_core_libuv_LDADD = -luv
