/* The timers phase: what all modes share. Each mode has its own pass. */
#include "phases/phases.h"

/* About 146 years: adding it to any reading of the clock cannot overflow. */
#define LONGEST_DELAY (UINT64_C(1) << 62)

uint64_t ph_timers_read_ms(struct ph_loop *loop)
{
    struct ph_timers *timers = &loop->timers;
    if (timers->store.symbolic_clock)
        return timers->now = timers->store.symbolic_clock->read();
    uint64_t now = ph_loop_now(loop);
    /* Counting from the first reading keeps a short script's timers in one millisecond. */
    if (timers->origin == PH_NEVER)
        timers->origin = now;
    return timers->now = ph_whole_ms(now - timers->origin);
}

void ph_timers_pass_first_ms(struct ph_loop *loop)
{
    const struct ph_timer_store *store = &loop->timers.store;
    if (store->count && store->heap[0].list->duration < 2 * PH_MS &&
        !ph_choose(loop, PH_CHOICE_QUICK_START, 2))
        loop->clock->pause(loop->clock, ph_timers_absolute(loop, store->heap[0].expiry));
}

void ph_timer_init(struct ph_timer *timer, ph_callback callback, void *data)
{
    ph_task_init(&timer->task, callback, data);
    timer->task.kind = PH_KIND_TIMER;
    timer->task.source = PH_SOURCE_TIMER;
    timer->deadline = timer->at.delay = 0;
}

static int start(struct ph_loop *loop, struct ph_timer *timer, uint64_t delay, unsigned repeats)
{
    int error = loop->mode->timer_arm(loop, timer, delay < LONGEST_DELAY ? delay : LONGEST_DELAY);
    if (error)
        ph_timer_stop(loop, timer);
    else
        ph_task_activate(loop, &timer->task, PH_KIND_TIMER, repeats);
    return error;
}

int ph_timer_start(struct ph_loop *loop, struct ph_timer *timer, uint64_t delay)
{
    return start(loop, timer, delay, 0);
}

int ph_timer_repeat(struct ph_loop *loop, struct ph_timer *timer, uint64_t delay)
{
    return start(loop, timer, delay, PH_TASK_REPEATS);
}

int ph_timer_restart(struct ph_loop *loop, struct ph_timer *timer)
{
    return start(loop, timer, ph_timer_delay(timer), timer->task.flags & PH_TASK_REPEATS);
}

void ph_timer_stop(struct ph_loop *loop, struct ph_timer *timer)
{
    loop->mode->timer_clear(loop, timer);
    if (loop->timers.picked == timer)
        loop->timers.picked = NULL;
    ph_cancel(loop, &timer->task);
}

void ph_timers_fail(struct ph_loop *loop, struct ph_timer *timer, int error)
{
    ph_timer_stop(loop, timer);
    loop->error = error;
    ph_loop_stop(loop);
}
