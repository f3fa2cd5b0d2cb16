# Tests of what goes wrong in libphased.

check_PROGRAMS += tests/unit/test_files tests/unit/test_http_head

FAILING_ALLOCATOR = \
	-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free \
	-Wl,--wrap=strdup,--wrap=strndup,--wrap=open_memstream

check_PROGRAMS += tests/unit/test_allocation tests/unit/test_allocation_io
tests_unit_test_allocation_SOURCES = tests/unit/test_allocation.c tests/unit/failing_allocator.c \
	tests/unit/loop_fixture.c
tests_unit_test_allocation_LDFLAGS = $(AM_LDFLAGS) $(FAILING_ALLOCATOR)
tests_unit_test_allocation_io_SOURCES = tests/unit/test_allocation_io.c \
	tests/unit/failing_allocator.c tests/unit/http_peer.c tests/unit/http_tally.c
tests_unit_test_allocation_io_LDFLAGS = $(AM_LDFLAGS) $(FAILING_ALLOCATOR)
