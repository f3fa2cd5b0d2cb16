/*
 * A simulated run: the real loop in a process of its own, with time, files and the
 * network in our hands, so that it does no harm and a schedule repeats it.
 */
#ifndef PH_INSPECT_SIMULATION_SIMULATION_H
#define PH_INSPECT_SIMULATION_SIMULATION_H

#include "inspect/simulation/run.h"

/* Makes the session that runs will be forked from. Returns NULL after saying why not. */
struct ph_js *ph_simulation_open(const struct ph_simulation *simulation, const struct ph_mode *mode,
                                 uint32_t seed);

/* In a new process. */
_Noreturn void ph_simulation_run(struct ph_sim_run *run);

#endif
