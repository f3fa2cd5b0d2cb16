/* The arguments, environment and input of a job's process. */
#ifndef PH_DAEMON_LAUNCH_H
#define PH_DAEMON_LAUNCH_H

#include "daemon/execution.h"

/*
 * Starts `process` for the order. For a script, `*handover` is a descriptor for
 * the caller to read and close, and else -1. Returns 0 or a negative errno.
 */
int ph_launch(struct ph_process *process, struct ph_children *children,
              const struct ph_order *order, int *handover);

#endif
