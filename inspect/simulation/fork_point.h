/*
 * Runs that begin alike need not each begin again. A run can stop where the schedules part, and
 * fork the runs from there. The first such point comes after its modules have loaded. Each test has
 * two more, at its start and before its first choice, and these are numbered from 1.
 */
#ifndef PH_INSPECT_SIMULATION_FORK_POINT_H
#define PH_INSPECT_SIMULATION_FORK_POINT_H

#include "inspect/simulation/run.h"

/*
 * In a new run. `serve` is told whether this is the first point, which suits every run. It returns
 * true in each run that it forks, and false if this process is to go on to a later point. It is
 * NULL for a run that only surveys the points.
 */
void ph_fork_point_allow(bool (*serve)(bool first));

/* Before each choice, and before anything that forked runs could not share, such as a socket. */
void ph_fork_point(void);

void ph_fork_point_begin_test(void);

/* In a run that surveys: the last point so far from which runs could be forked, or 0. */
uint32_t ph_fork_point_last(void);

#endif
