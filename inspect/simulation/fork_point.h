/*
 * Runs that begin alike need not each begin again. A run can stop where the schedules part, and
 * fork the runs from there: after its modules have loaded, and before each test.
 */
#ifndef PH_INSPECT_SIMULATION_FORK_POINT_H
#define PH_INSPECT_SIMULATION_FORK_POINT_H

#include "inspect/simulation/run.h"

/*
 * In a new run: `serve` forks runs, and returns in each of them. It is told whether this is the
 * place before any choice, which suits every run.
 */
void ph_fork_point_allow(void (*serve)(bool first));

/* Before each choice, and before anything that forked runs could not share, such as a socket. */
void ph_fork_point(void);

#endif
