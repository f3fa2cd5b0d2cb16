/*
 * A watcher watches the run's private copy, so the kernel still says which events a change makes.
 * Those of the program's own operations are kept, and those of the copying are dropped.
 *
 * An event is there from the moment of its change, so the next poll always finds it. What varies
 * is that moment: a pool request may act before any poll until it is reported.
 */
#ifndef PH_INSPECT_SIMULATION_MONITORS_H
#define PH_INSPECT_SIMULATION_MONITORS_H

#include "loop/files.h"
#include "loop/monitor.h"

extern const struct ph_monitors ph_simulated_monitors;

bool ph_monitors_exist(void);

/* Before a poll: lets the requests that this loop's watchers could notice act now. */
void ph_monitors_look(struct ph_loop *loop);

/* Makes those of the loop's monitors that have events ready, ahead of all else. */
void ph_monitors_post(struct ph_loop *loop);

#endif
