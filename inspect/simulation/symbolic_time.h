/*
 * A simulated run's time. A reading of the clock is an unknown, up to the jitter
 * after the last. It is settled only when the loop compares it with something
 * and both answers are possible, and that is the only time that a run branches.
 */
#ifndef PH_INSPECT_SIMULATION_SYMBOLIC_TIME_H
#define PH_INSPECT_SIMULATION_SYMBOLIC_TIME_H

#include "loop/loop.h"

extern const struct ph_symbolic_clock ph_simulated_clock;

uint64_t ph_time_now(void);

/* What scripts see: the earliest that it could be now. */
uint64_t ph_time_peek(void);

/* Adds what a reading takes. Returns true if that began a new millisecond. */
bool ph_time_tick(void);

/* Whether `a` can be no later than `b`. */
bool ph_time_can_precede(uint64_t a, uint64_t b);

/* Makes it so, if it can be. */
void ph_time_require_order(uint64_t a, uint64_t b);

/* Time passes until `time`, or by anything up to `max`. */
void ph_time_advance_to(uint64_t time);
void ph_time_elapse(uint64_t max);

/* Forgets the unknowns that neither a timer nor `roots` holds. Only while every thread is in poll.
 */
void ph_time_collect(void (*roots)(void (*keep)(uint64_t time)));

/* Whether only a timer or something from outside could run next. */
bool ph_loop_is_quiet(const struct ph_loop *loop);

/* The loop's first timer, or NULL. */
const struct ph_task *ph_next_timer(const struct ph_loop *loop);

/* What the loop did after a choice shows whether that choice mattered. */
void ph_timer_order_enqueued(const struct ph_task *task);
void ph_timer_order_begun(const struct ph_task *task);
void ph_timer_order_polling(bool sleeps);

#endif
