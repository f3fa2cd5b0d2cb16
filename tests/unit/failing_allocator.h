/* The linker sends the allocations of libphased here. See Makefile.am. */
#ifndef PH_TESTS_UNIT_FAILING_ALLOCATOR_H
#define PH_TESTS_UNIT_FAILING_ALLOCATOR_H

#include <stdbool.h>

/* How many have been asked for so far. */
long allocations(void);

void fail_next_allocation(void);

/* Whether fail_each_allocation() has refused one in this run of its scenario. */
bool allocation_failed(void);

/*
 * Runs the scenario with its first allocation failing, then its second, and so on, until a run
 * needs no more; then all again, with memory staying short. No run may leave a block or a
 * descriptor behind. Returns how many allocations a whole run makes.
 */
long fail_each_allocation(void (*scenario)(void));

#endif
