/* Where the loop's time goes, by way of its observer. */
#ifndef PH_DAEMON_STATUS_LOOP_STATS_H
#define PH_DAEMON_STATUS_LOOP_STATS_H

#include "loop/loop.h"

enum { PH_BUCKETS = 12 };

/* Each bucket's upper bound, in nanoseconds. */
extern const uint64_t ph_bucket_bounds[PH_BUCKETS];

struct ph_histogram {
    uint64_t buckets[PH_BUCKETS]; /* not cumulative */
    uint64_t count, sum;
};

void ph_histogram_add(struct ph_histogram *histogram, uint64_t duration);

/* The names of the phases from PH_PHASE_TIMERS on. */
extern const char *const ph_loop_stats_phases[PH_PHASE_CLOSE + 1];

struct ph_loop_stats {
    struct ph_observer observer;
    struct ph_loop *loop;
    uint64_t in_phase[PH_PHASE_TASK + 1]; /* spent in callbacks, so not asleep */
    struct ph_histogram lag; /* from one poll to the next: the longest an event waits */

    enum ph_phase phase;
    unsigned depth;
    uint64_t began, since_poll;
};

void ph_loop_stats_attach(struct ph_loop_stats *stats, struct ph_loop *loop);

#endif
