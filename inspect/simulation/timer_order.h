/*
 * Compares symbolic times for the loop's timers. A run branches only where both
 * answers are possible, and takes the branch back if nothing could tell them apart.
 */
#ifndef PH_INSPECT_SIMULATION_TIMER_ORDER_H
#define PH_INSPECT_SIMULATION_TIMER_ORDER_H

#include "loop/loop.h"

extern const struct ph_symbolic_clock ph_simulated_clock;

/* Whether no callback is queued for any phase. */
bool ph_loop_has_no_tasks(const struct ph_loop *loop);

/* Whether only a timer or something from outside could run next. */
bool ph_loop_is_quiet(const struct ph_loop *loop);

/* The loop's first timer, or NULL. */
const struct ph_task *ph_next_timer(const struct ph_loop *loop);

/* What the loop did after a choice shows whether that choice mattered. */
void ph_timer_order_enqueued(const struct ph_task *task);
void ph_timer_order_begun(const struct ph_task *task);
void ph_timer_order_polling(bool sleeps);

/* Names the times that it still needs, for ph_time_collect(). */
void ph_timer_order_keep(void (*keep)(uint64_t time));

#endif
