/*
 * Sleeping and being woken takes longer than most pool work. So a thread that waits for another
 * first watches for a moment, as long as that keeps paying off.
 */
#ifndef PH_LOOP_SPIN_H
#define PH_LOOP_SPIN_H

#include <stdatomic.h>
#include <stdbool.h>

enum { PH_SPIN_NS = 25000 };

/* Starts zeroed. One thread at a time uses it. */
struct ph_spin {
    unsigned backoff; /* waits to go without spinning, which doubles with each miss */
    unsigned skipped;
};

/* Returns whether `watched` is nonzero, or becomes so within PH_SPIN_NS unless it is backing off.
 */
bool ph_spin_on(struct ph_spin *spin, const atomic_int *watched);

#endif
