/* Clocks that a session can put in place of the real one. */
#ifndef PH_INSPECT_SIMULATION_VIRTUAL_CLOCK_H
#define PH_INSPECT_SIMULATION_VIRTUAL_CLOCK_H

#include "inspect/trace/session.h"

/* 2030-01-01T00:00:00Z. The engine seeds Math.random from the date, so that repeats too. */
#define PH_VIRTUAL_EPOCH (UINT64_C(1893456000) * PH_SECOND)

/* What each reading adds, so that a busy-wait ends. */
#define PH_VIRTUAL_STEP UINT64_C(1000)

/* Moves only when it is read, paused or waited on. */
struct ph_stepping_clock {
    struct ph_clock clock;
    uint64_t now;
};

struct ph_stepping_clock ph_stepping_clock(void (*wait)(struct ph_clock *, struct ph_loop *,
                                                        uint64_t));

/*
 * The clock of --clock virtual: it jumps to the next deadline when no thread
 * can run, and follows real time while I/O is in flight. Also sets up `world`.
 */
struct ph_virtual_clock *ph_virtual_clock_begin(struct ph_world *world);

#endif
