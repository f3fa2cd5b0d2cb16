/*
 * A sealed run's time. A reading of the clock is an unknown, up to the jitter
 * after the last. It is settled only when the loop compares it with something
 * and both answers are possible, and that is the only time that a run branches.
 */
#ifndef PH_INSPECT_SIMULATION_SYMBOLIC_TIME_H
#define PH_INSPECT_SIMULATION_SYMBOLIC_TIME_H

#include "loop/loop.h"

extern const struct ph_instants ph_sealed_instants;

uint64_t ph_instants_now(void);

/* What scripts see: the earliest that it could be now. */
uint64_t ph_instants_peek(void);

/* Adds what a reading takes. Returns true if that began a new millisecond. */
bool ph_instants_tick(void);

/* Whether `a` can be no later than `b`. */
bool ph_instants_possible(uint64_t a, uint64_t b);

/* Makes it so, if it can be. */
void ph_instants_require(uint64_t a, uint64_t b);

/* Time passes until `instant`, or by anything up to `most`. */
void ph_instants_reach(uint64_t instant);
void ph_instants_elapse(uint64_t most);

/* Forgets the unknowns that neither a timer nor `roots` holds. Only while every thread is in poll.
 */
void ph_instants_collect(void (*roots)(void (*keep)(uint64_t instant)));

/* Whether only a timer or something from outside could run next. */
bool ph_loop_is_quiet(const struct ph_loop *loop);

/* The loop's first timer, or NULL. */
const struct ph_task *ph_next_timer(const struct ph_loop *loop);

/* What the loop did after a choice shows whether that choice mattered. */
void ph_instants_enqueued(const struct ph_task *task);
void ph_instants_begun(const struct ph_task *task);
void ph_instants_polling(bool sleeps);

#endif
