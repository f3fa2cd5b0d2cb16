/* The phases and the drain, from which each mode builds its iteration. */
#ifndef PH_PHASES_PHASES_H
#define PH_PHASES_PHASES_H

#include "loop/loop.h"

static inline void ph_phase_enter(struct ph_loop *loop, enum ph_phase phase)
{
    PH_OBSERVE(loop, phase, phase);
}

/*
 * Runs ticks, then microtasks, until neither is left. Does nothing inside
 * another drain. Returns false if a tick threw, which ends the drain.
 */
bool ph_drain(struct ph_loop *loop);

/* One callback and, unless it threw, the drain behind it. */
static inline void ph_dispatch_and_drain(struct ph_loop *loop, struct ph_task *task)
{
    if (ph_dispatch(loop, task))
        ph_drain(loop);
}

/* ph_loop_run() without its opening drain, for an owner that holds its own. */
int ph_loop_resume(struct ph_loop *loop, enum ph_run how);

/* Dispatches and drains each task now in `queue`. Those that they add wait. */
void ph_run_batch(struct ph_loop *loop, struct ph_link *queue);

/* The same for each hook now in `hooks`, leaving them started. */
void ph_run_hooks(struct ph_loop *loop, struct ph_link *hooks);

/* `pass` runs the timers that are due, by the mode's rules. */
static inline void ph_phase_timers(struct ph_loop *loop, void (*pass)(struct ph_loop *loop))
{
    ph_phase_enter(loop, PH_PHASE_TIMERS);
    if (loop->timers.store.count)
        pass(loop);
}

void ph_phase_pending(struct ph_loop *loop);
void ph_phase_prepare(struct ph_loop *loop);
void ph_phase_poll(struct ph_loop *loop);
/* `immediates` runs loop->immediate_queue, by the mode's rules. */
void ph_phase_check(struct ph_loop *loop, void (*immediates)(struct ph_loop *loop));
void ph_phase_close(struct ph_loop *loop);

/* When poll must stop sleeping: 0 for now, or PH_NEVER. */
uint64_t ph_poll_deadline(struct ph_loop *loop);

/* Queue functions that modes share. */
ph_queue_fn ph_queue_tick, ph_queue_immediate, ph_queue_for_poll, ph_queue_first_in_poll;

/* Refreshes the cached clock in whole milliseconds, as both Node modes count, and returns it. */
uint64_t ph_timers_read_ms(struct ph_loop *loop);

/*
 * Node's own start-up work usually outlasts the millisecond in which the main
 * script ran, so that a zero timeout is due at once. Waits for that to be so.
 */
void ph_timers_pass_first_ms(struct ph_loop *loop);

/* The cached clock's time `at` on the loop's clock. */
static inline uint64_t ph_timers_absolute(const struct ph_loop *loop, uint64_t at)
{
    return at == PH_NEVER ? PH_NEVER : loop->timers.origin + at;
}

static inline uint64_t ph_whole_ms(uint64_t time)
{
    return time / PH_MS * PH_MS;
}

/* Where an interval could not be armed again: ends it, and the run. */
void ph_timers_fail(struct ph_loop *loop, struct ph_timer *timer, int error);

#endif
