# The parsers under libFuzzer, for ./dev fuzz parsers: the program's objects, with a fuzzer in place of cli/.
EXTRA_PROGRAMS += fuzz_parsers
fuzz_parsers_SOURCES = \
	tests/fuzz/parsers/control.c \
	tests/fuzz/parsers/engine.c \
	tests/fuzz/parsers/entry.c \
	tests/fuzz/parsers/text.c
FUZZED_OBJECTS = $(filter-out cli/%,$(phased_OBJECTS))
fuzz_parsers_DEPENDENCIES = $(FUZZED_OBJECTS) libphased.a
fuzz_parsers_LDFLAGS = $(phased_LDFLAGS) -fsanitize=fuzzer
fuzz_parsers_LDADD = $(FUZZED_OBJECTS) $(phased_LDADD)
