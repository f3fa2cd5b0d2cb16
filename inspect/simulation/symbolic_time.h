/*
 * A simulated run's time. Each reading of the clock is an unknown, at most the
 * jitter after the last one. Comparing two times narrows what they can be.
 */
#ifndef PH_INSPECT_SIMULATION_SYMBOLIC_TIME_H
#define PH_INSPECT_SIMULATION_SYMBOLIC_TIME_H

#include "loop/loop.h"

/* The last reading, and a new one. */
uint64_t ph_time_now(void);
uint64_t ph_time_read(void);

/* Whether it is a bare reading, with no delay added. */
bool ph_time_is_reading(uint64_t time);

/* The first plain time that it could still be. */
uint64_t ph_time_earliest(uint64_t time);

/* What scripts see: the earliest that it could be now. */
uint64_t ph_time_peek(void);

/* Adds what a reading takes. Returns true if that began a new millisecond. */
bool ph_time_tick(void);

/* Whether `a` can be no later than `b`. */
bool ph_time_can_precede(uint64_t a, uint64_t b);

/* The most that `a` can be after `b`. */
int64_t ph_time_most_after(uint64_t a, uint64_t b);

/* Makes it so, if it can be. */
void ph_time_require_order(uint64_t a, uint64_t b);

/* Time passes until `time`, or by anything up to `max`. */
void ph_time_advance_to(uint64_t time);
void ph_time_elapse(uint64_t max);

/* How much more time than the least can have passed since the reading `past`. */
uint64_t ph_time_slack_since(uint64_t past);

/* Makes `past` as early as it can be, and now as late. */
void ph_time_make_late(uint64_t past);

/* Forgets the unknowns that neither a timer nor `roots` holds. Only while every thread is in poll.
 */
void ph_time_collect(void (*roots)(void (*keep)(uint64_t time)));

#endif
