# The loop's own tests, examples and benchmarks.

EXTRA_PROGRAMS += bench/measure
bench_measure_LDADD =
