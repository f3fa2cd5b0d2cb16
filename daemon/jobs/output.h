/* What is kept of a run's output: its start and its end, stdout and stderr together, masked. */
#ifndef PH_DAEMON_JOBS_OUTPUT_H
#define PH_DAEMON_JOBS_OUTPUT_H

#include "daemon/log/log.h"

/* Starts zeroed. */
struct ph_run_output {
    struct ph_buffer kept; /* the first `head` bytes, and then the latest */
    size_t head;           /* 0 until something has been dropped */
    uint64_t size;         /* of all that was written */
    int open_fd;           /* whose line has not ended, or 0 */
};

void ph_run_output_add(struct ph_run_output *output, const struct ph_line *line);

/* Adds what is kept, with a line that says how much of the middle is not. It may be any bytes. */
void ph_run_output_text(const struct ph_run_output *output, struct ph_buffer *out);

/* Its last `max` bytes or fewer, as UTF-8 with control characters escaped. The caller frees it. */
char *ph_run_output_end(const struct ph_run_output *output, size_t max);

#endif
