/* A simulated run's poll phase: the schedule says which event, thread or timer comes next. */
#ifndef PH_INSPECT_SIMULATION_SCHEDULER_H
#define PH_INSPECT_SIMULATION_SCHEDULER_H

#include "inspect/simulation/io_events.h"

/* A chooser's `poll`. */
struct ph_task *ph_scheduler_poll(struct ph_chooser *chooser, struct ph_loop *loop,
                                  uint64_t deadline);

/* Inside a callback: lets the other threads run for a millisecond, with no choice of order. */
void ph_scheduler_pause(void);

/* Before a worker posts a message: the schedule may let others see its earlier ones first. */
void ph_scheduler_yield(void);

/* A callback has begun; one has been running for a while. */
void ph_scheduler_begun(void);
void ph_scheduler_busy(void);

/* A socket now leads out of the process, so real time has to pass for it. */
void ph_scheduler_go_live(void);

#endif
