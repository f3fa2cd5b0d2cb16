#include "inspect/simulation/symbolic_time.h"

#include <sys/param.h>

#include "inspect/simulation/bounds.h"
#include "inspect/simulation/reduction/process_uses.h"
#include "inspect/simulation/run.h"
#include "inspect/simulation/threads.h"
#include "inspect/simulation/virtual_clock.h"

/* A symbolic time is its unknown's number times this whole number of ms, plus an offset. */
#define SPAN ((UINT64_C(1) << 36) * PH_MS)

enum { FEW_UNKNOWNS = 12, ROOTS_PER_POLL = 256 };

static struct ph_bounds bounds;
static uint64_t now;
static uint64_t fraction; /* of a millisecond */

static unsigned unknown_of(uint64_t time)
{
    return (unsigned)(time / SPAN);
}

/* `a` is no later than `b` just when their unknowns differ by at most this. */
static int64_t limit_of(uint64_t a, uint64_t b)
{
    int64_t gap = (int64_t)(b % SPAN) - (int64_t)(a % SPAN), ms = (int64_t)PH_MS;
    return gap / ms - (gap % ms < 0);
}

bool ph_time_is_reading(uint64_t time)
{
    return time % SPAN == 0;
}

uint64_t ph_time_earliest(uint64_t time)
{
    if (time == PH_NEVER)
        return PH_NEVER;
    return (uint64_t)ph_bounds_earliest(&bounds, unknown_of(time)) * PH_MS + time % SPAN;
}

bool ph_time_can_precede(uint64_t a, uint64_t b)
{
    if (a == PH_NEVER || b == PH_NEVER)
        return b == PH_NEVER;
    return ph_bounds_allows(&bounds, unknown_of(a), unknown_of(b), limit_of(a, b));
}

int64_t ph_time_most_after(uint64_t a, uint64_t b)
{
    return bounds.bound[unknown_of(a)][unknown_of(b)] * (int64_t)PH_MS + (int64_t)(a % SPAN) -
           (int64_t)(b % SPAN);
}

void ph_time_require_order(uint64_t a, uint64_t b)
{
    if (b != PH_NEVER && ph_time_can_precede(a, b))
        ph_bounds_require(&bounds, unknown_of(a), unknown_of(b), limit_of(a, b));
}

/* ---- Now ---- */

uint64_t ph_time_now(void)
{
    return now;
}

uint64_t ph_time_peek(void)
{
    static uint64_t last;
    return last = MAX(last, ph_time_earliest(now) + fraction);
}

bool ph_time_tick(void)
{
    if ((fraction += PH_VIRTUAL_STEP) < PH_MS)
        return false;
    fraction = 0;
    now += PH_MS;
    ph_steps_note_wait(PH_MS);
    return true;
}

void ph_time_elapse(uint64_t max)
{
    if (max < PH_MS)
        return;
    int64_t offset = (int64_t)(now % SPAN / PH_MS);
    unsigned added =
        ph_bounds_add(&bounds, unknown_of(now), offset, offset + (int64_t)(max / PH_MS));
    if (added)
        now = added * SPAN;
    else
        ph_current_run->gaps |= PH_GAP_CLOCK;
}

void ph_time_advance_to(uint64_t time)
{
    time = (time + PH_MS - 1) / PH_MS * PH_MS;
    if (!ph_time_can_precede(now + 1, time))
        return;
    ph_time_require_order(now, time);
    now = time;
    fraction = 0;
}

uint64_t ph_time_slack_since(uint64_t past)
{
    unsigned a = unknown_of(now), b = unknown_of(past);
    int64_t latest = MIN(bounds.bound[a][0], ph_bounds_earliest(&bounds, b) + bounds.bound[a][b]);
    return (uint64_t)(latest - ph_bounds_earliest(&bounds, a)) * PH_MS;
}

void ph_time_make_late(uint64_t past)
{
    unsigned a = unknown_of(now), b = unknown_of(past);
    ph_bounds_require(&bounds, b, 0, ph_bounds_earliest(&bounds, b));
    ph_bounds_require(&bounds, 0, a, -bounds.bound[a][0]);
}

uint64_t ph_time_read(void)
{
    ph_time_tick();
    if (!ph_current_run)
        return now;
    ph_time_elapse(ph_current_run->schedule.jitter * PH_MS);
    /* Another order may take twice the iterations. */
    ph_steps_note_drift(2 * (uint64_t)ph_current_run->schedule.jitter * PH_MS);
    return now;
}

/* ---- Forgetting unknowns ---- */

static bool wanted[PH_BOUNDS_SIZE];
static size_t debt; /* the roots that collections have looked at, and polls have yet to pay for */

static void keep(uint64_t time)
{
    debt++;
    if (time != PH_NEVER)
        wanted[unknown_of(time)] = true;
}

static void keep_deadlines(const struct ph_link *queue)
{
    for (struct ph_link *at = queue->next; at != queue; at = at->next)
        keep(ph_timer_of(at)->deadline);
}

static void keep_loop(const struct ph_loop *loop)
{
    const struct ph_timers *timers = &loop->timers;
    keep(timers->now);
    keep(timers->lowest);
    keep(timers->wake);
    keep_deadlines(&loop->sources.delayed);
    for (uint32_t slot = 0; slot < timers->store.count; slot++) {
        keep(timers->store.heap[slot].expiry);
        keep_deadlines(&timers->store.heap[slot].list->timers);
    }
}

void ph_time_collect(void (*roots)(void (*keep)(uint64_t time)))
{
    static unsigned survivors;
    debt -= MIN(debt, ROOTS_PER_POLL);
    if (debt || bounds.count < MIN(survivors + FEW_UNKNOWNS, PH_BOUNDS_SIZE - 1) ||
        bounds.count == survivors)
        return;
    memset(wanted, 0, sizeof(wanted));
    keep(now);
    roots(keep);
    PH_EACH_THREAD (thread)
        if (thread->loop)
            keep_loop(thread->loop);
    ph_bounds_keep(&bounds, wanted);
    survivors = bounds.count == PH_BOUNDS_SIZE - 1 ? 0 : bounds.count;
}
