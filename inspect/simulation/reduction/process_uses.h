/* The clock, the random numbers and the mock as locations. */
#ifndef PH_INSPECT_SIMULATION_REDUCTION_PROCESS_USES_H
#define PH_INSPECT_SIMULATION_REDUCTION_PROCESS_USES_H

#include "inspect/simulation/reduction/history.h"

/* The loop may have slept until this step was due. */
void ph_steps_note_sleep(void);

/* A callback has taken so long. */
void ph_steps_note_wait(uint64_t duration);

/* A script has read the clock, which could have been `slack` later. It `moves` if later readings
 * can tell. */
void ph_steps_note_reading(uint64_t slack, bool moves);

void ph_steps_note_random(void);

/* The mock's runtime is about to run, or has run. */
void ph_steps_in_mock(bool inside);

#endif
