/* The clock that --clock virtual and the mock each have one of. */
#include <sys/param.h>

#include "inspect/simulation/virtual_clock.h"

static uint64_t *now_of(struct ph_clock *clock)
{
    return &PH_CONTAINER(clock, struct ph_stepping_clock, clock)->now;
}

static uint64_t monotonic(struct ph_clock *clock)
{
    return *now_of(clock) += PH_VIRTUAL_STEP;
}

static uint64_t wall(struct ph_clock *clock)
{
    return PH_VIRTUAL_EPOCH + monotonic(clock);
}

static void pause_until(struct ph_clock *clock, uint64_t deadline)
{
    *now_of(clock) = MAX(*now_of(clock), deadline);
}

struct ph_stepping_clock ph_stepping_clock(void (*wait)(struct ph_clock *, struct ph_loop *,
                                                        uint64_t))
{
    return (struct ph_stepping_clock){{monotonic, wall, wait, pause_until}, 0};
}
