/*
 * Names the state of a run at each poll, so that the search can see when two orders have led to
 * the same. A step is a function of what it read, so the steps' hashes stand for the heap. The
 * files, the requests in flight and the loop's queues are added to them.
 */
#ifndef PH_INSPECT_SIMULATION_REDUCTION_STATES_H
#define PH_INSPECT_SIMULATION_REDUCTION_STATES_H

#include "loop/loop.h"

/* The loop is about to wait in poll, and knows which sockets are ready. */
void ph_states_note(const struct ph_loop *loop, uint64_t deadline);

#endif
