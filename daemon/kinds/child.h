/* For kinds that run a process: its output as masked lines, and how it ended. */
#ifndef PH_DAEMON_KINDS_CHILD_H
#define PH_DAEMON_KINDS_CHILD_H

#include "daemon/kinds/execution.h"
#include "daemon/kinds/launch.h"

struct ph_child {
    struct ph_execution execution;
    struct ph_process_tree tree;
    int handover;
    struct ph_buffer unfinished[2]; /* lines of stdout and stderr */
    struct ph_buffer masked, errors;
};

/* As in struct ph_job_ops, for an execution that is a ph_child. Starting frees the launch. */
bool ph_child_start(struct ph_execution *execution, struct ph_launch *launch);
bool ph_child_stop(struct ph_execution *execution, uint64_t timeout);
void ph_child_release(struct ph_execution *execution);

#endif
