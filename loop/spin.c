#include "loop/spin.h"

#include "loop/seams.h"

/* Where spinning never pays, as on one core, it costs a tenth of a microsecond a wait. */
enum { LONGEST_REST = 255 };

bool ph_spin_on(struct ph_spin *spin, const atomic_int *watched)
{
    if (atomic_load_explicit(watched, memory_order_relaxed))
        return true;
    if (spin->rested < spin->rest) {
        spin->rested++;
        return false;
    }
    spin->rested = 0;
    uint64_t until = ph_read_clock(CLOCK_MONOTONIC) + PH_SPIN_NS;
    do {
        if (atomic_load_explicit(watched, memory_order_relaxed)) {
            spin->rest /= 2;
            spin->rested = spin->rest;
            return true;
        }
    } while (ph_read_clock(CLOCK_MONOTONIC) < until);
    if (spin->rest < LONGEST_REST)
        spin->rest = 2 * spin->rest + 1;
    return false;
}
