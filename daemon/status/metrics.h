/* The metrics, in Prometheus's text format, a piece at a time, so that a scrape of many jobs delays
 * none. */
#ifndef PH_DAEMON_STATUS_METRICS_H
#define PH_DAEMON_STATUS_METRICS_H

#include "daemon/status/status.h"

/* Counts the runs of status->jobs, and the time of their loop. */
void ph_metrics_open(struct ph_status *status);

struct ph_metrics_cursor {
    struct ph_config *config; /* held by the caller, since a reload may come between pieces */
    unsigned series;
    size_t job;
};

/* Adds the next piece, or returns false after the last. */
bool ph_metrics_continue(const struct ph_status *status, struct ph_metrics_cursor *cursor,
                         struct ph_buffer *out);

#endif
