/* A child's standard streams, and any further ones. */
#ifndef PH_PROCESS_STREAMS_H
#define PH_PROCESS_STREAMS_H

#include "process/process.h"

/* What may stand among the `fds` of the options, beside descriptors. */
enum {
    PH_STREAM_IGNORE = -2, /* /dev/null for the standard three, and otherwise nothing */
    PH_STREAM_PIPE = -3,   /* one of a new pair of Unix sockets, which carries both directions */
};

/*
 * As ph_process_spawn(). `ends` has a place for each of the child's descriptors, and gets our own
 * non-blocking end of each pipe, or else -1. Those are the caller's to close, even after an error.
 */
int ph_process_spawn_piped(struct ph_loop *loop, struct ph_process *process,
                           const struct ph_process_options *options, int *ends);

#endif
