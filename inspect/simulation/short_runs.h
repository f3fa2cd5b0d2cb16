/*
 * A short run ends once the tests in which it departed are behind it, if they went as in the
 * ordinary run. Later tests could still see what they changed, so it has no outcome, and proves
 * nothing about the rest of the file. Where anything differs, it goes on as any other run does.
 */
#ifndef PH_INSPECT_SIMULATION_SHORT_RUNS_H
#define PH_INSPECT_SIMULATION_SHORT_RUNS_H

#include "inspect/simulation/run.h"

/* Before a test that is no subtest, while no other is running. May end the run. */
void ph_short_run_begin_test(const struct ph_loop *loop);

void ph_short_run_end_test(const char *state);

#endif
