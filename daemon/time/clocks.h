/* The daemon's two clocks, in nanoseconds. */
#ifndef PH_DAEMON_TIME_CLOCKS_H
#define PH_DAEMON_TIME_CLOCKS_H

#include <time.h>

#include "phased.h"

/* Monotonic, and it goes on during a suspend, so that a beat missed there is seen to be. */
#define PH_STEADY CLOCK_BOOTTIME
#define PH_WALL CLOCK_REALTIME

static inline uint64_t ph_now(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * PH_SECOND + (uint64_t)now.tv_nsec;
}

static inline int64_t ph_wall_ms(void)
{
    return (int64_t)(ph_now(PH_WALL) / PH_MS);
}

static inline double ph_seconds(uint64_t duration)
{
    return (double)duration / (double)PH_SECOND;
}

/* The wait after `failures` in a row: `first`, doubled each time, up to a minute. */
static inline uint64_t ph_back_off(uint64_t first, unsigned failures)
{
    const uint64_t max = 60 * PH_SECOND;
    while (failures-- > 1 && first < max)
        first *= 2;
    return first < max ? first : max;
}

#endif
