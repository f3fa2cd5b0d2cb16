/* The arguments, environment and input of a job's process. */
#ifndef PH_DAEMON_KINDS_LAUNCH_H
#define PH_DAEMON_KINDS_LAUNCH_H

#include "daemon/config/config.h"
#include "process/tree.h"

/* A script's process finds its job in this descriptor, and leaves `job.state` there. */
enum { PH_HANDOVER_FD = 3 };
#define PH_HANDOVER_VARIABLE "PHASED_HANDOVER"

/* Starts zeroed. */
struct ph_launch {
    const char *program;
    struct ph_buffer input;    /* for its stdin */
    struct ph_buffer handover; /* for PH_HANDOVER_FD, which it gets only if there is any */

    struct ph_buffer argv, envp; /* of pointers */
    struct ph_table variables;
    struct ph_arena arena;
};

/* Borrows the word. */
void ph_launch_argument(struct ph_launch *launch, const char *word);

/* The first value given for a name stands, even against the job's `env`. NULL keeps it out. */
void ph_launch_variable(struct ph_launch *launch, const char *name, const char *value);

/*
 * Starts the tree in the job's folder and environment, and frees the launch. `*handover` is a
 * descriptor for the caller to read and close, or -1. Returns 0 or a negative errno.
 */
int ph_launch_start(struct ph_launch *launch, const struct ph_spec *spec,
                    struct ph_process_tree *tree, struct ph_supervisor *supervisor, int *handover);

#endif
