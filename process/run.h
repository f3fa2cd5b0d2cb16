/* Runs a child to its end, on a loop of its own, while the caller's loop stands still. */
#ifndef PH_PROCESS_RUN_H
#define PH_PROCESS_RUN_H

#include "base/buffer.h"
#include "loop/seams.h"
#include "process/streams.h"

struct ph_run_stream {
    const void *input; /* borrowed */
    size_t input_size;
    struct ph_buffer output; /* the caller frees it */
};

struct ph_process_run {
    struct ph_run_stream *streams; /* one for each of the child's descriptors; pipes use theirs */
    uint64_t timeout;              /* 0 for none */
    size_t max_output;             /* of all streams together */
    int stop_signal;               /* for a child that passes either limit */

    pid_t pid; /* 0 if it did not start */
    int wait_status;
};

/*
 * Returns once the child has ended and its pipes are closed: 0, the error of the spawn or of a
 * pipe, -ETIMEDOUT, or -ENOBUFS for too much output.
 */
int ph_process_run(const struct ph_world *world, const struct ph_process_options *options,
                   struct ph_process_run *run);

#endif
