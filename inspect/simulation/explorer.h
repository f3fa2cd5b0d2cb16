/* Answers what a script tells the search and asks of it, and keeps its tests apart. */
#ifndef PH_INSPECT_SIMULATION_EXPLORER_H
#define PH_INSPECT_SIMULATION_EXPLORER_H

#include "inspect/simulation/run.h"

/* Before the runtime is made. */
void ph_explorer_install(void);

#endif
