/* The daemon's metrics, a piece at a time, so that a scrape of many jobs delays none. */
#ifndef PH_DAEMON_METRICS_H
#define PH_DAEMON_METRICS_H

#include "daemon/job.h"

struct ph_metrics_cursor {
    struct ph_config *config; /* held by the caller, since a reload may come between pieces */
    unsigned series;
    size_t job;
};

/* Adds the next piece, or returns false after the last. */
bool ph_metrics_continue(struct ph_daemon *daemon, struct ph_metrics_cursor *cursor,
                         struct ph_buffer *out);

#endif
