/*
 * A script's own readings of the clock. Each shows the earliest time that fits the schedule,
 * unless the schedule makes it late: then all the time has passed that could have.
 */
#ifndef PH_INSPECT_SIMULATION_CLOCK_READINGS_H
#define PH_INSPECT_SIMULATION_CLOCK_READINGS_H

#include "inspect/simulation/run.h"

/* The clock is about to be read. `for_date` tells Date's clock from the monotonic one. */
void ph_readings_take(bool for_date);

/* Each test may have its late readings. */
void ph_readings_begin_test(void);

/* What decides how late the next readings can be. `*since` is PH_NEVER if none can. */
unsigned ph_readings_state(uint64_t *since);

/* Names the time that it still needs, for ph_time_collect(). */
void ph_readings_keep(void (*keep)(uint64_t time));

#endif
