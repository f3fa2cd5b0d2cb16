/* The real clock. */
#include <time.h>

#include "loop/loop.h"

static uint64_t monotonic(struct ph_clock *clock)
{
    (void)clock;
    return ph_read_clock(CLOCK_MONOTONIC);
}

static uint64_t wall(struct ph_clock *clock)
{
    (void)clock;
    return ph_read_clock(CLOCK_REALTIME);
}

static void wait_until(struct ph_clock *clock, struct ph_loop *loop, uint64_t deadline)
{
    uint64_t now = monotonic(clock);
    ph_poller_wait(loop, deadline == PH_NEVER ? PH_NEVER : deadline > now ? deadline - now : 0);
    loop->waited += monotonic(clock) - now;
}

static void pause_until(struct ph_clock *clock, uint64_t deadline)
{
    (void)clock;
    struct timespec until = ph_timespec(deadline);
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

struct ph_clock ph_clock_real(void)
{
    return (struct ph_clock){monotonic, wall, wait_until, pause_until};
}
