#include "loop/spin.h"

#include "loop/seams.h"

/* Where spinning never pays, as on one core, it costs a tenth of a microsecond a wait. */
enum { MAX_BACKOFF = 255 };

bool ph_spin_on(struct ph_spin *spin, const atomic_int *watched)
{
    if (atomic_load_explicit(watched, memory_order_relaxed))
        return true;
    if (spin->skipped < spin->backoff) {
        spin->skipped++;
        return false;
    }
    spin->skipped = 0;
    uint64_t until = ph_read_clock(CLOCK_MONOTONIC) + PH_SPIN_NS;
    do {
        if (atomic_load_explicit(watched, memory_order_relaxed)) {
            spin->backoff /= 2;
            spin->skipped = spin->backoff;
            return true;
        }
    } while (ph_read_clock(CLOCK_MONOTONIC) < until);
    if (spin->backoff < MAX_BACKOFF)
        spin->backoff = 2 * spin->backoff + 1;
    return false;
}
