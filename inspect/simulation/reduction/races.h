/*
 * Two steps conflict if one changes a location that the other uses. They race if nothing else
 * orders them: neither causes, nor other conflicts, nor the time. Only a race can give another
 * outcome, so a choice matters only if it could let a race's later step go first.
 */
#ifndef PH_INSPECT_SIMULATION_REDUCTION_RACES_H
#define PH_INSPECT_SIMULATION_REDUCTION_RACES_H

#include "inspect/simulation/run.h"

/* Sets PH_MATTERS on each choice of the run that might. Returns false if memory ran out. */
bool ph_mark_choices(struct ph_sim_run *run);

#endif
